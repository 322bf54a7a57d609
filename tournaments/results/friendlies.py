"""Results that count towards no match: friendlies, and games left behind when a match was voided."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils import timezone

from tournaments.clubs.changes import audit
from tournaments.clubs.clock import club_time
from tournaments.clubs.permissions import Power, find, require
from tournaments.clubs.players import players_by_id
from tournaments.competitions.processing import up_to_date
from tournaments.errors import Conflict, Invalid
from tournaments.models import Club, Result, User
from tournaments.ratings.reckoning import pool_of
from tournaments.results.store import SideScore, clear, store


def record_friendly(
    actor: User, club: Club, sides: Sequence[Sequence[int]], games: Sequence[int], played_at: datetime | None = None
) -> Result:
    require(actor, club, Power.SCORE)
    with up_to_date(club):
        result = Result(
            club=club, entered_by=actor, played_at=club_time(club, played_at, "played_at") or timezone.now()
        )
        store(result, _side_scores(club, sides, games))
        audit(club, actor, "result.entered", result, "Entered a friendly", after=_describe(result))
    return result


def correct_friendly(
    actor: User,
    result_id: int,
    *,
    sides: Sequence[Sequence[int]] | None = None,
    games: Sequence[int] | None = None,
    played_at: datetime | None = None,
) -> Result:
    club = _club_of(actor, result_id)
    with up_to_date(club):
        result = _friendly(result_id)
        before, scores = _describe(result), None
        if sides is not None or games is not None:
            sides = result.line_ups if sides is None else sides
            scores = _side_scores(club, sides, result.games if games is None else games)
        result.played_at = club_time(club, played_at, "played_at") or result.played_at
        store(result, scores)
        audit(club, actor, "result.corrected", result, "Corrected a friendly", before, _describe(result))
    return result


def clear_friendly(actor: User, result_id: int) -> None:
    club = _club_of(actor, result_id)
    with up_to_date(club):
        result = _friendly(result_id)
        audit(club, actor, "result.cleared", result, "Cleared a result", _describe(result))
        clear([result])


def _club_of(actor: User, result_id: int) -> Club:
    return require(actor, find(Club.objects.all(), results__pk=result_id), Power.SCORE).club


def _friendly(result_id: int) -> Result:
    result = find(Result.objects.filter(status=Result.Status.STANDS), pk=result_id)
    if result.match and not result.is_voided:
        raise Conflict(f"This result belongs to match {result.match_id}. Correct or clear it there.")
    return result


def _side_scores(club: Club, sides: Sequence[Sequence[int]], games: Sequence[int]) -> list[SideScore]:
    everyone = [player for side in sides for player in side]
    if len(sides) < 2 or len(everyone) > 4 or pool_of(map(len, sides)) is None:
        raise Invalid("Give two, three or four single players, or two pairs.", "sides")
    if len(set(everyone)) != len(everyone):
        raise Invalid("Nobody can play twice at one table.", "sides")
    players_by_id(club, everyone, "sides")
    if len(games) != len(sides):
        raise Invalid("Give the games won by each side.", "games")
    if not any(games):
        raise Invalid("A result needs at least one game.", "games")
    return [SideScore(line_up=side, games=won) for side, won in zip(sides, games, strict=True)]


def _describe(result: Result) -> str:
    return f"{result}, {result.played_at.astimezone(ZoneInfo(result.club.time_zone)):%d %b %Y %H:%M}"
