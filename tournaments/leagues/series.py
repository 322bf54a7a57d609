"""Saves a series, and totals each player's points over its events."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from core.errors import Invalid
from tournaments.clubs.audit_log import audit
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Access, Power, find, require
from tournaments.competitions.snapshots import Snapshot, load_snapshots
from tournaments.competitions.standings.group_tables import build_table
from tournaments.competitions.standings.placings import overall_placings
from tournaments.models import Competition, Entrant, Series, User
from tournaments.names import clean_name
from tournaments.pairing.ranking.points_race import EventFinish, PointsRace, RaceRow
from tournaments.pairing.ranking.schemes import MAX_POINTS

MAX_COMPETITIONS = 100


def open_series(user: User | None, series_id: int, power: Power = Power.SEE) -> tuple[Access, Series]:
    series = find(Series.objects.select_related("club"), pk=series_id)
    return require(user, series.club, power), series


def save_series(actor: User, series: Series, name: str, race: PointsRace, competition_ids: Sequence[int]) -> Series:
    require(actor, series.club, Power.ORGANISE)
    points = {"place_points": race.place_points, "per_game": [race.per_game], "attendance": [race.attendance]}
    for field, values in points.items():
        if len(values) > 256 or not all(0 <= value <= MAX_POINTS for value in values):
            raise Invalid(f"Give points from 0 to {MAX_POINTS}.", field)
    if not (any(race.place_points) or race.per_game or race.attendance or race.adds_up):
        raise Invalid("Give points for something: places, games won or attendance.", "place_points")
    if race.best is not None and not 1 <= race.best <= MAX_COMPETITIONS:
        raise Invalid(f"Give a number from 1 to {MAX_COMPETITIONS}.", "best")
    with lock_club(series.club):
        chosen = series.club.competitions.filter(pk__in=competition_ids[: MAX_COMPETITIONS + 1])
        if len(chosen) != len(set(competition_ids)) or len(chosen) > MAX_COMPETITIONS:
            raise Invalid(f"Choose up to {MAX_COMPETITIONS} of the club’s own events.", "competitions")
        series.name, series.place_points = clean_name(name), list(race.place_points)
        series.per_game, series.attendance, series.best = race.per_game, race.attendance, race.best
        series.adds_up = race.adds_up
        series.save()
        series.competitions.set(chosen)
        audit(series.club, actor, "series.saved", series, f"Saved the series {series}")
    return series


def delete_series(actor: User, series: Series) -> None:
    require(actor, series.club, Power.ORGANISE)
    with lock_club(series.club):
        audit(series.club, actor, "series.deleted", series, f"Deleted the series {series}")
        series.delete()


def finished_competitions(series: Series) -> list[Competition]:
    """Return the events that count towards the series, which are the finished ones, earliest first."""
    return list(series.competitions.filter(state=Competition.State.FINISHED).order_by("started_at", "pk"))


def series_standings(series: Series) -> list[RaceRow]:
    snapshots, players = load_snapshots(finished_competitions(series)), defaultdict(list)
    for entry_id, player_id in Entrant.objects.filter(competition__series=series).values_list("entry", "player"):
        players[entry_id].append(player_id)
    return series.race.table([_player_finishes(snapshot, players, series.adds_up) for snapshot in snapshots])


def _player_finishes(snapshot: Snapshot, players: Mapping[int, list[int]], adds_up: str) -> dict[int, EventFinish]:
    """Return each player's finish by id, leaving out any entry that was absent from all its matches."""
    games_won = Counter[int]()
    played = (match for match in snapshot.matches if match.state == "done" and match.outcome != "bye")
    for side in (side for match in played for side in match.sides if not side.absent):
        for entry in side.entries:
            games_won[entry.id] += side.games or 0
    places = {
        row.entry.id: row.place
        for row in overall_placings(snapshot)
        if row.entry.id in games_won or (row.duplicate and row.duplicate.played)
    }
    figures = _table_figures(snapshot, adds_up) if adds_up else {}
    finishes = {entry: EventFinish(place, games_won[entry], figures.get(entry, 0)) for entry, place in places.items()}
    return {player: finish for entry, finish in finishes.items() for player in players[entry]}


def _table_figures(snapshot: Snapshot, criterion: str) -> dict[int, int]:
    """Return each entry's total in the first stage, which includes what its table gave for byes and deducted."""
    table = build_table(snapshot, snapshot.stages[0])
    return {entry: round(table.total(entry, criterion)) for entry in table.records}
