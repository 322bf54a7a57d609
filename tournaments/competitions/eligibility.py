"""Who may play for whom in a season. An organiser's own result is exempt, so that it can say what happened."""

from collections.abc import Iterable, Sequence
from datetime import datetime, time
from statistics import fmean

from tournaments.errors import Conflict
from tournaments.models import Appearance, Competition, Entrant, Entry, Player, Pool, RatingChange, Result, Season
from tournaments.models.results import Departure


def check_squad(entry: Entry, players: Sequence[Player], field: str) -> None:
    """An entry's players, as it is made or its squad changes."""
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
    """Note who is leaving a team that has matches, just before `squad` becomes its players."""
    if entry.team_id and entry.sides.exists():
        leaving = entry.players.exclude(pk__in=[player.pk for player in squad])
        Departure.objects.bulk_create(Departure(entry=entry, player=player) for player in leaving)


def objection(competition: Competition, entry: Entry, line_up: Sequence[Player]) -> str | None:
    """Why these players may not take a table for a team, if they may not."""
    season = competition.season
    if season is None or entry.team_id is None:
        return None
    elsewhere = Appearance.objects.filter(
        player__in=line_up,
        side__result__status=Result.Status.STANDS,
        side__entry__competition__season=season,
    ).exclude(side__entry__team=entry.team_id)
    if not season.transfers and (tied := elsewhere.first()):
        return f"{tied.player} has played for {tied.side.entry} this season, so cannot play for {entry}."
    if season.rating_cap:
        pool = Pool.PAIRS if competition.rules["partnerships"] else Pool.SINGLES
        mean = round(fmean(_on_the_first_day(season, player, pool) for player in line_up))
        if mean > season.rating_cap:
            return f"The rating of {' & '.join(map(str, line_up))} is {mean}, over the limit of {season.rating_cap}."
    return None


def check_line_ups(competition: Competition, entry: Entry, line_ups: Iterable[Sequence[Player]], field: str) -> None:
    for line_up in line_ups:
        if reason := objection(competition, entry, line_up):
            raise Conflict(reason, field)


def _on_the_first_day(season: Season, player: Player, pool: str) -> float:
    start = datetime.combine(season.starts_on, time(), season.zone)
    last = RatingChange.objects.filter(player=player, pool=pool, played_at__lt=start).last()
    return last.after if last else player.start_rating
