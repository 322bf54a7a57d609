"""Results that count towards no match: friendlies, and games left behind when a match was voided."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet
from django.utils import timezone

from core.errors import Conflict, Forbidden, Invalid
from core.stale_pages import require_unchanged
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.permissions import Access, Power, find, require
from tournaments.clubs.players import players_by_id
from tournaments.clubs.time_zones import make_aware
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.models import Club, Result, Role, User
from tournaments.models.results import AWAITING_AN_ANSWER, start_of_day
from tournaments.pairing.match_rules import MAX_PLAUSIBLE_GAMES, is_plausible_game_count, leader
from tournaments.ratings.ledger_writer import pool_for
from tournaments.results.fingerprints import result_fingerprint
from tournaments.results.match_score import format_score
from tournaments.results.storage import SideScore, clear_results, read_sides, store_result

Status = Result.Status
#: One side has recorded it, and it does not yet count.
UNCONFIRMED = (Status.REPORTED, Status.DISPUTED)
MAX_UNCONFIRMED = 50
_WAITING_SPAN = timedelta(days=7)


class PossibleDuplicate(Conflict):
    """A friendly with the same players and score has been recorded, so this may be the same one."""

    is_question = True

    def __init__(self, earlier: Result) -> None:
        waits = (
            "is waiting to be confirmed. If this is the same one, confirm it"
            if earlier.status in UNCONFIRMED
            else "stands"
        )
        super().__init__(
            f"Result {earlier.pk} has these players and this score, and {waits}. If they played again, send 'another'."
        )
        self.earlier, self.extra = earlier, {"same_as": earlier.pk}


def record_friendly(
    actor: User,
    club: Club,
    sides: Sequence[Sequence[int]],
    games: Sequence[int] | None = None,
    played_at: date | datetime | None = None,
    *,
    points: Sequence[int] | None = None,
    another: bool = False,
) -> Result:
    """Record a friendly, from the games that each side won or from the points of one game.

    A scorer's stands at once. A member's own waits for the other side, unless that side has recorded the same.
    `another` says that it is not a friendly which has been recorded already, however alike they are.
    """
    access = require(actor, club, Power.PLAY)
    scoring = access.has(Power.SCORE)
    with lock_and_process_results(club):
        if not scoring and not any(pk in side for pk in _own_player(actor, club) for side in sides):
            raise Forbidden("You can record only a friendly that you played in. A scorer can record anyone’s.")
        scores = _side_scores(club, sides, *_figures(games, points))
        result = Result(club=club, entered_by=actor, status=Status.STANDS if scoring else Status.REPORTED)
        result.played = _in_club_time(club, played_at) or timezone.now()
        if not another and (alike := _alike(result, scores)):
            as_member = replace(access, role=Role.MEMBER)
            for earlier in alike:
                if earlier.status in UNCONFIRMED and _day(earlier) == _day(result) and can_answer(as_member, earlier):
                    return _let_stand(actor, earlier, scores if points else None)
            raise PossibleDuplicate(alike[0])
        if not scoring:
            _check_report(actor, club, result.played_at)
        store_result(result, scores)
        action, verb = ("result.entered", "Entered") if scoring else ("result.reported", "Reported")
        audit(club, actor, action, result, f"{verb} a friendly", after=_describe(result))
    return result


def answer_friendly(actor: User, result_id: int, *, agrees: bool, seen: str | None = None) -> Result:
    """Confirm or dispute a friendly, for another side. A scorer can confirm any, which settles a dispute."""
    access = _access(actor, result_id, Power.PLAY)
    with lock_and_process_results(access.club):
        result = _friendly(result_id)
        if not can_answer(access, result):
            raise Forbidden("Only the other side, or a scorer, can answer for this friendly.")
        if result.status not in UNCONFIRMED:
            raise Conflict("This result already stands. A scorer can correct it.")
        _require_unchanged(seen, result)
        if agrees:
            return _let_stand(actor, result)
        result.status = Status.DISPUTED
        audit(access.club, actor, "result.disputed", result, "Disputed a friendly", _describe(result))
        return store_result(result)


def correct_friendly(
    actor: User,
    result_id: int,
    *,
    sides: Sequence[Sequence[int]] | None = None,
    games: Sequence[int] | None = None,
    points: Sequence[int] | None = None,
    played_at: date | datetime | None = None,
    seen: str | None = None,
) -> Result:
    """Correct what is given of a friendly, and keep the rest. If it was awaiting confirmation, this confirms it.

    An empty list of points removes them.
    """
    club = _access(actor, result_id, Power.SCORE).club
    with lock_and_process_results(club):
        result = _friendly(result_id)
        _require_unchanged(seen, result)
        before, had = _describe(result), read_sides(result)
        rescored = points or (games is not None and list(games) != result.games)
        figures = _figures(games, points) if rescored else (result.games, None)
        scores = None
        if rescored or sides is not None or points is not None:
            scores = _side_scores(club, result.line_ups if sides is None else sides, *figures)
        if scores and [each.games for each in scores] == result.games:
            scores = [
                replace(old, line_up=new.line_up, points=old.points if points is None else new.points)
                for new, old in zip(scores, had, strict=True)
            ]
        result.played = _in_club_time(club, played_at) or result.played
        result.status = Status.STANDS
        store_result(result, scores)
        audit(club, actor, "result.corrected", result, "Corrected a friendly", before, _describe(result))
    return result


def clear_friendly(actor: User, result_id: int, seen: str | None = None) -> None:
    """Say that a friendly never happened. A scorer can, and so can whoever recorded it, until it stands."""
    access = _access(actor, result_id, Power.PLAY)
    with lock_and_process_results(access.club):
        result = _friendly(result_id)
        require(actor, access.club, Power.PLAY if is_own_report(actor, result) else Power.SCORE)
        _require_unchanged(seen, result)
        audit(access.club, actor, "result.cleared", result, "Cleared a result", _describe(result))
        clear_results([result])


def can_answer(access: Access, result: Result) -> bool:
    accounts = [{player.user_id for player in side.line_up.all()} for side in result.sides.all()]
    others = [side for side in accounts if result.entered_by_id is None or result.entered_by_id not in side]
    return access.has(Power.SCORE) or any(access.user and access.user.pk in side for side in others)


def is_own_report(user: User | None, result: Result) -> bool:
    return user is not None and result.status in UNCONFIRMED and result.entered_by_id == user.pk


def list_unconfirmed(user: User, club: Club | None = None, *, scoring: bool = False) -> QuerySet[Result]:
    """Return the friendlies that do not yet count: the whole club's for a scorer, and otherwise the user's own."""
    found = Result.objects.filter(AWAITING_AN_ANSWER).filter(Q(club=club) if club else Q(club__memberships__user=user))
    if not scoring:
        found = found.filter(sides__line_up__user=user)
    return found.order_by("pk").select_related("entered_by").prefetch_related("sides__line_up")


def _own_player(user: User, club: Club) -> list[int]:
    return list(club.players.filter(user=user).values_list("pk", flat=True))


def _alike(new: Result, scores: Sequence[SideScore]) -> list[Result]:
    """Return the friendlies that a new one may repeat, with those that are waiting first.

    They have the same players and score. A waiting one may be dated some days apart, as whoever enters a result later
    seldom changes the date. One that stands is of the same day, and from someone else: people know what they entered.
    """
    start = start_of_day(_day(new), new.club.time_zone)
    waiting = Q(status__in=UNCONFIRMED, played_at__range=(start - _WAITING_SPAN, start + _WAITING_SPAN))
    standing = Q(status=Status.STANDS, played_at__gte=start, played_at__lt=start + timedelta(days=1))
    found = new.club.results.filter(
        waiting | (standing & ~Q(entered_by=new.entered_by)), match=None, source=Result.Source.PAPER
    )
    for side in scores:
        found = found.filter(sides__appearances__player=side.line_up[0], sides__games=side.games)

    def is_alike(earlier: Result) -> bool:
        theirs, ours = (
            sorted(each, key=lambda side: min(side.line_up, default=0)) for each in (read_sides(earlier), scores)
        )
        return len(theirs) == len(ours) and all(
            sorted(a.line_up) == sorted(b.line_up) and (a.points == b.points or None in (a.points, b.points))
            for a, b in zip(theirs, ours, strict=True)
        )

    return sorted(
        filter(is_alike, found.prefetch_related("sides__line_up")), key=lambda each: each.status not in UNCONFIRMED
    )


def _day(result: Result) -> date:
    return result.played_at.astimezone(ZoneInfo(result.club.time_zone)).date()


def _in_club_time(club: Club, given: date | datetime | None) -> date | datetime | None:
    if given is None or isinstance(given, datetime):
        return make_aware(club.time_zone, given, "played_at")
    make_aware(club.time_zone, datetime.combine(given, time()), "played_at")
    return given


def _require_unchanged(seen: str | None, result: Result) -> None:
    require_unchanged(seen, result_fingerprint(result), "This result")


def _check_report(actor: User, club: Club, when: datetime) -> None:
    if when > timezone.now() + timedelta(days=1):
        raise Invalid("That is in the future.", "played_at")
    if club.results.filter(AWAITING_AN_ANSWER, entered_by=actor).count() >= MAX_UNCONFIRMED:
        raise Conflict(f"{MAX_UNCONFIRMED} of your friendlies are waiting to be confirmed. Have those answered first.")


def _let_stand(actor: User, result: Result, scores: Sequence[SideScore] | None = None) -> Result:
    result = Result.objects.get(pk=result.pk)
    result.status = Status.STANDS
    store_result(result, scores)
    audit(result.club, actor, "result.confirmed", result, "Confirmed a friendly", after=_describe(result))
    return result


def _access(actor: User, result_id: int, power: Power) -> Access:
    return require(actor, find(Club.objects.all(), results__pk=result_id), power)


def _friendly(result_id: int) -> Result:
    result = find(Result.objects.filter(status__in=[Status.STANDS, *UNCONFIRMED]), pk=result_id)
    if result.match and not result.is_voided:
        raise Conflict(f"This result belongs to match {result.match_id}. Correct or clear it there.")
    return result


def _figures(games: Sequence[int] | None, points: Sequence[int] | None) -> tuple[Sequence[int], Sequence[int] | None]:
    """Return each side's games and points, from either of them."""
    if points and games is None:
        if (winner := leader(points)) is None:
            raise Invalid("A game cannot end level.", "points")
        return [int(side == winner) for side in range(len(points))], points
    if not games or points:
        raise Invalid("Give the games won by each side, or the points of one game.", "games")
    if not any(games):
        raise Invalid("A result needs at least one game.", "games")
    if not is_plausible_game_count(games):
        hint = f"If {format_score(games)} is the score of one game, give it as points."
        raise Invalid(
            f"That is {sum(games)} games, and one sitting holds at most {MAX_PLAUSIBLE_GAMES}. {hint}", "games"
        )
    return games, None


def _side_scores(
    club: Club, sides: Sequence[Sequence[int]], games: Sequence[int], points: Sequence[int] | None
) -> list[SideScore]:
    everyone = [player for side in sides for player in side]
    if len(sides) < 2 or len(everyone) > 4 or pool_for(map(len, sides)) is None:
        raise Invalid("Give two, three or four single players, or two pairs.", "sides")
    if len(set(everyone)) != len(everyone):
        raise Invalid("Nobody can play twice at one table.", "sides")
    players_by_id(club, everyone, "sides")
    if len(games) != len(sides):
        raise Invalid(f"Give a figure for each of the {len(sides)} sides.", "points" if points else "games")
    return [
        SideScore(line_up=side, games=games[at], points=points[at] if points else None) for at, side in enumerate(sides)
    ]


def _describe(result: Result) -> str:
    points = f", points {format_score(result.points)}" if result.points else ""
    local = result.played_at.astimezone(ZoneInfo(result.club.time_zone))
    return f"{mention(result)}{points}, {local:%d %b %Y}{'' if result.played_on else f' {local:%H:%M}'}"
