"""Who may play for which team in a season. Results entered by an organiser are exempt from these rules."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from core.errors import Conflict
from tournaments.competitions.entries.seed_order import rating_pool
from tournaments.models import Appearance, Competition, Entrant, Entry, Match, Player, Result, Season
from tournaments.models.results import Departure, start_of_day
from tournaments.ratings.history import ratings_before


def check_squad(entry: Entry, players: Sequence[Player], field: str) -> None:
    """Refuse a division entry's squad if it is too large, or if its team or a player is in another division."""
    season = entry.competition.season
    if season is None or not entry.competition.level:
        return
    if entry.team_id and season.squad_limit and len(players) > season.squad_limit:
        raise Conflict(
            f"A squad in {season} has at most {season.squad_limit} players, and {entry}’s has {len(players)}.", field
        )
    others = Entry.objects.filter(competition__season=season, competition__level__isnull=False, withdrew_in=None)
    others = others.exclude(competition=entry.competition)
    if entry.team_id and (twice := others.filter(team=entry.team_id).first()):
        raise Conflict(f"{entry} is already in {twice.competition.division}.", field)
    if entered := Entrant.objects.filter(entry__in=others, player__in=players).first():
        raise Conflict(f"{entered.player} already plays in {entered.competition.division}.", field)


def record_departures(entry: Entry, squad: Sequence[Player]) -> None:
    """Record who is leaving a team that has matches. `squad` is the new squad, and must not be saved yet."""
    if entry.team_id and entry.sides.exists():
        leaving = entry.players.exclude(pk__in=[player.pk for player in squad])
        Departure.objects.bulk_create(Departure(entry=entry, player=player) for player in leaving)


def eligible_players(match: Match) -> list[dict[int, Player]]:
    """Return, for each side, the players whom the match card may name, by id.

    They are the current squad, anyone who has left it since the match began, and anyone named in the match's results or
    reports. Players who joined later are included, because a stand-in is often added only when the card is sent.
    """
    sides, reports = match.sides.all(), list(match.reports.all())
    named: list[set[int]] = [set() for _ in sides]
    played = Appearance.objects.filter(side__result__in=match.results.counted())
    for position, player_id in played.values_list("side__position", "player"):
        named[position].add(player_id)
    for game in (game for report in reports for game in report.score.get("by_game", ())):
        for position, line_up in enumerate(game.get("line_ups", ())):
            named[position].update(line_up)

    times = [match.starts_at, *match.results.counted().values_list("played_at", flat=True)[:1]]
    if began := min(filter(None, [*times, *(report.reported_at for report in reports)]), default=None):
        for side in sides:
            left = Departure.objects.filter(entry=side.entry_id, left_at__gte=began)
            named[side.position].update(left.values_list("player", flat=True))
    squads = [{player.pk: player for player in side.players} for side in sides]
    for squad, ids in zip(squads, named, strict=True):
        squad |= Player.objects.in_bulk(ids - squad.keys())
    return squads


def find_objection(competition: Competition, entry: Entry, line_up: Sequence[Player]) -> str | None:
    """Return the reason why these players may not play together for a team, or None if they may."""
    season = competition.season
    if season is None or entry.team_id is None:
        return None
    played = Appearance.objects.filter(player__in=line_up, side__result__status=Result.Status.STANDS)
    elsewhere = played.filter(side__entry__competition__season=season).exclude(side__entry__team=entry.team_id)
    if not season.transfers and (earlier := elsewhere.first()):
        return f"{earlier.player} has played for {earlier.side.entry} this season, so cannot play for {entry}."
    if season.rating_cap and len(line_up) == (2 if competition.rules["partnerships"] else 1):
        mean = round(fmean(_rating_at_season_start(season, player, rating_pool(competition)) for player in line_up))
        if mean > season.rating_cap:
            return f"The rating of {' & '.join(map(str, line_up))} is {mean}, over the limit of {season.rating_cap}."
    return None


def check_eligible(competition: Competition, entry: Entry, line_ups: Iterable[Sequence[Player]], field: str) -> None:
    for line_up in line_ups:
        if reason := find_objection(competition, entry, line_up):
            raise Conflict(reason, field)


def _rating_at_season_start(season: Season, player: Player, pool: str) -> float:
    start = start_of_day(season.starts_on, season.time_zone)
    return ratings_before(pool, [player], (start, 0))[player.pk]
