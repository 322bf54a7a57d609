"""Results that count towards no match: friendlies, and games left behind when a match was voided."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet
from django.utils import timezone

from tournaments.clubs.changes import audit
from tournaments.clubs.clock import local_time
from tournaments.clubs.permissions import Access, Power, find, require
from tournaments.clubs.players import players_by_id
from tournaments.competitions.processing import up_to_date
from tournaments.errors import Conflict, Forbidden, Invalid
from tournaments.models import Club, Result, User
from tournaments.models.results import AWAITING_AN_ANSWER
from tournaments.ratings.reckoning import pool_of
from tournaments.results.store import SideScore, clear, store

Status = Result.Status
#: One side has recorded it, and it does not yet count.
WAITING = (Status.REPORTED, Status.DISPUTED)
MAX_WAITING = 50


def record_friendly(
    actor: User, club: Club, sides: Sequence[Sequence[int]], games: Sequence[int], played_at: datetime | None = None
) -> Result:
    """A scorer's stands at once. A member's own waits for the other side, unless they have recorded the same."""
    scoring = require(actor, club, Power.PLAY).has(Power.SCORE)
    with up_to_date(club):
        if not scoring and not any(pk in side for pk in _own_player(actor, club) for side in sides):
            raise Forbidden("You can record only a friendly that you played in. A scorer can record anyone’s.")
        when, scores = (
            local_time(club.time_zone, played_at, "played_at") or timezone.now(),
            _side_scores(club, sides, games),
        )
        if twin := _recorded_by_the_others(actor, club, scores, when):
            return _let_stand(actor, twin)
        if not scoring:
            _check_report(actor, club, when)
            if any(each.entered_by == actor for each in _alike(actor, club, scores, when)):
                raise Conflict(
                    "You have recorded just this result today. If you played again, add it once that one is confirmed."
                )
        status = Status.STANDS if scoring else Status.REPORTED
        result = store(Result(club=club, entered_by=actor, played_at=when, status=status), scores)
        action, verb = ("result.entered", "Entered") if scoring else ("result.reported", "Reported")
        audit(club, actor, action, result, f"{verb} a friendly", after=_describe(result))
    return result


def answer_friendly(actor: User, result_id: int, *, agrees: bool) -> Result:
    """Someone on another side confirms it or denies it. A scorer can confirm any, which settles a dispute."""
    access = _access(actor, result_id, Power.PLAY)
    with up_to_date(access.club):
        result = _friendly(result_id)
        if not may_answer(access, result):
            raise Forbidden("Only the other side, or a scorer, can answer for this friendly.")
        if result.status not in WAITING:
            raise Conflict("This result already stands. A scorer can correct it.")
        if agrees:
            return _let_stand(actor, result)
        result.status = Status.DISPUTED
        audit(access.club, actor, "result.disputed", result, "Disputed a friendly", _describe(result))
        return store(result)


def correct_friendly(
    actor: User,
    result_id: int,
    *,
    sides: Sequence[Sequence[int]] | None = None,
    games: Sequence[int] | None = None,
    played_at: datetime | None = None,
) -> Result:
    """One that was waiting then stands."""
    club = _access(actor, result_id, Power.SCORE).club
    with up_to_date(club):
        result = _friendly(result_id)
        before, scores, had = _describe(result), None, list(result.sides.all())
        if sides is not None or games is not None:
            scores = _side_scores(
                club, result.line_ups if sides is None else sides, result.games if games is None else games
            )
            if [each.games for each in scores] == result.games:
                scores = [
                    replace(new, points=old.points, hang_jacks=old.hang_jacks)
                    for new, old in zip(scores, had, strict=True)
                ]
        result.played_at = local_time(club.time_zone, played_at, "played_at") or result.played_at
        result.status = Status.STANDS
        store(result, scores)
        audit(club, actor, "result.corrected", result, "Corrected a friendly", before, _describe(result))
    return result


def clear_friendly(actor: User, result_id: int) -> None:
    """Whoever recorded it can take it back until it stands."""
    access = _access(actor, result_id, Power.PLAY)
    with up_to_date(access.club):
        result = _friendly(result_id)
        require(actor, access.club, Power.PLAY if is_own_report(actor, result) else Power.SCORE)
        audit(access.club, actor, "result.cleared", result, "Cleared a result", _describe(result))
        clear([result])


def may_answer(access: Access, result: Result) -> bool:
    accounts = [{player.user_id for player in side.line_up.all()} for side in result.sides.all()]
    others = [side for side in accounts if result.entered_by_id is None or result.entered_by_id not in side]
    return access.has(Power.SCORE) or any(access.user and access.user.pk in side for side in others)


def is_own_report(user: User | None, result: Result) -> bool:
    return user is not None and result.status in WAITING and result.entered_by_id == user.pk


def waiting_for(user: User, club: Club | None = None, *, scoring: bool = False) -> QuerySet[Result]:
    """Friendlies that do not yet count: a scorer's whole club's, and anyone else's own."""
    found = Result.objects.filter(AWAITING_AN_ANSWER).filter(Q(club=club) if club else Q(club__memberships__user=user))
    if not scoring:
        found = found.filter(sides__line_up__user=user)
    return found.order_by("pk").select_related("entered_by").prefetch_related("sides__line_up")


def _own_player(user: User, club: Club) -> list[int]:
    return list(club.players.filter(user=user).values_list("pk", flat=True))


def _recorded_by_the_others(actor: User, club: Club, scores: Sequence[SideScore], when: datetime) -> Result | None:
    member = Access(actor, club, Power.PLAY.value)
    return next((result for result in _alike(actor, club, scores, when) if may_answer(member, result)), None)


def _alike(actor: User, club: Club, scores: Sequence[SideScore], when: datetime) -> Iterator[Result]:
    """Those that are waiting, with the same sides and score, on the same day."""
    zone, wanted = ZoneInfo(club.time_zone), sorted((sorted(side.line_up), side.games) for side in scores)
    for result in waiting_for(actor, club):
        theirs = sorted(zip(map(sorted, result.line_ups), result.games, strict=True))
        if theirs == wanted and result.played_at.astimezone(zone).date() == when.astimezone(zone).date():
            yield result


def _check_report(actor: User, club: Club, when: datetime) -> None:
    if when > timezone.now() + timedelta(days=1):
        raise Invalid("That is in the future.", "played_at")
    if club.results.filter(AWAITING_AN_ANSWER, entered_by=actor).count() >= MAX_WAITING:
        raise Conflict(f"{MAX_WAITING} of your friendlies are waiting to be confirmed. Have those answered first.")


def _let_stand(actor: User, result: Result) -> Result:
    result.status = Status.STANDS
    audit(result.club, actor, "result.confirmed", result, "Confirmed a friendly", after=_describe(result))
    return store(result)


def _access(actor: User, result_id: int, power: Power) -> Access:
    return require(actor, find(Club.objects.all(), results__pk=result_id), power)


def _friendly(result_id: int) -> Result:
    result = find(Result.objects.filter(status__in=[Status.STANDS, *WAITING]), pk=result_id)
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
