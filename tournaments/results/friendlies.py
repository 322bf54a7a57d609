"""Records, confirms and corrects results that belong to no match: friendlies, and the games of voided matches."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Q, QuerySet
from django.utils import timezone

from core.errors import Conflict, Forbidden, Invalid
from core.stale_pages import require_unchanged
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.permissions import Access, Power, find, joined_clubs, require
from tournaments.clubs.players import players_by_id
from tournaments.clubs.time_zones import make_aware
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.models import Club, Result, Role, User
from tournaments.models.results import AWAITING_AN_ANSWER, start_of_day
from tournaments.pairing.match_rules import MAX_PLAUSIBLE_GAMES, games_from_points, is_plausible_game_count
from tournaments.ratings.ledger_writer import pool_for
from tournaments.results.fingerprints import result_fingerprint
from tournaments.results.match_score import format_score
from tournaments.results.storage import SideScore, clear_results, read_sides, store_result

Status = Result.Status
#: The statuses of a friendly that one side has recorded and that does not count yet.
UNCONFIRMED = (Status.REPORTED, Status.DISPUTED)
MAX_UNCONFIRMED = 50
_DUPLICATE_SPAN = timedelta(days=7)


class PossibleDuplicate(Conflict):
    """Raised when a friendly with the same players and score has already been recorded."""

    is_question = True

    def __init__(self, earlier: Result) -> None:
        advice = "If they played again, send 'another'."
        if earlier.status in UNCONFIRMED:
            advice = f"If that is the same friendly, confirm it. {advice}"
        super().__init__(f"Result {earlier.pk} already has these players and this score. {advice}")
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

    A scorer's friendly counts at once. A member's waits for the other side to confirm it or record the same score.
    `another` skips the check for duplicates.
    """
    access = require(actor, club, Power.PLAY)
    is_scorer = access.has(Power.SCORE)
    with lock_and_process_results(club):
        own_players = club.players.filter(user=actor)
        if not is_scorer and not any(player.pk in side for player in own_players for side in sides):
            raise Forbidden("You can record only a friendly that you played in. A scorer can record anyone’s.")
        scores = _build_sides(club, sides, *_validate_figures(games, points))
        result = Result(club=club, entered_by=actor, status=Status.STANDS if is_scorer else Status.REPORTED)
        result.played = _in_club_time(club, played_at) or timezone.now()
        if not another and (duplicates := _find_duplicates(result, scores)):
            as_member, day = replace(access, role=Role.MEMBER), _local_day(result)
            for earlier in duplicates:
                if earlier.status in UNCONFIRMED and _local_day(earlier) == day and can_answer(as_member, earlier):
                    return _confirm(actor, earlier, scores if points else None)
            raise PossibleDuplicate(duplicates[0])
        if not is_scorer:
            _validate_report(actor, club, result.played_at)
        store_result(result, scores)
        action, verb = ("result.entered", "Entered") if is_scorer else ("result.reported", "Reported")
        audit(club, actor, action, result, f"{verb} a friendly", after=_describe(result))
    return result


def answer_friendly(actor: User, result_id: int, *, agrees: bool, seen: str | None = None) -> Result:
    """Confirm or dispute a friendly as the other side. A scorer can confirm any friendly, even a disputed one."""
    access = _require_power(actor, result_id, Power.PLAY)
    with lock_and_process_results(access.club):
        result = _find_friendly(result_id)
        if not can_answer(access, result):
            raise Forbidden("Only the other side, or a scorer, can confirm or dispute this friendly.")
        if result.status not in UNCONFIRMED:
            raise Conflict("This result is already confirmed. Ask a scorer if it needs correcting.")
        require_unchanged(seen, result_fingerprint(result), "This result")
        if agrees:
            return _confirm(actor, result)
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
    """Change the given fields of a friendly. If it was awaiting confirmation, this confirms it.

    Passing an empty list as `points` removes the points.
    """
    club = _require_power(actor, result_id, Power.SCORE).club
    with lock_and_process_results(club):
        result = _find_friendly(result_id)
        require_unchanged(seen, result_fingerprint(result), "This result")
        before, old_sides = _describe(result), read_sides(result)
        # A drawn game is known only by its points, so they cannot simply be taken away.
        loses_its_score = points is not None and not any(result.games)
        rescored = points or loses_its_score or (games is not None and list(games) != result.games)
        figures = _validate_figures(games, points) if rescored else (result.games, None)
        scores = None
        if rescored or sides is not None or points is not None:
            scores = _build_sides(club, result.line_ups if sides is None else sides, *figures)
        if scores and [side.games for side in scores] == result.games:
            scores = [
                replace(old, line_up=new.line_up, points=old.points if points is None else new.points)
                for new, old in zip(scores, old_sides, strict=True)
            ]
        result.played = _in_club_time(club, played_at) or result.played
        result.status = Status.STANDS
        store_result(result, scores)
        audit(club, actor, "result.corrected", result, "Corrected a friendly", before, _describe(result))
    return result


def clear_friendly(actor: User, result_id: int, seen: str | None = None) -> None:
    """Clear a friendly. A scorer always may, and the member who recorded it may until it is confirmed."""
    access = _require_power(actor, result_id, Power.PLAY)
    with lock_and_process_results(access.club):
        result = _find_friendly(result_id)
        require(actor, access.club, Power.PLAY if is_own_report(actor, result) else Power.SCORE)
        require_unchanged(seen, result_fingerprint(result), "This result")
        audit(access.club, actor, "result.cleared", result, "Cleared a result", _describe(result))
        clear_results([result])


def can_answer(access: Access, result: Result) -> bool:
    """Return whether the user is a scorer, or played on a side other than the one that recorded the friendly."""
    accounts = [{player.user_id for player in side.line_up.all()} for side in result.sides.all()]
    others = [side for side in accounts if result.entered_by_id is None or result.entered_by_id not in side]
    return access.has(Power.SCORE) or any(access.user and access.user.pk in side for side in others)


def is_own_report(user: User | None, result: Result) -> bool:
    return user is not None and result.status in UNCONFIRMED and result.entered_by_id == user.pk


def list_unconfirmed(user: User, club: Club | None = None, *, scoring: bool = False) -> QuerySet[Result]:
    """Return the unconfirmed friendlies that the user played in or, if `scoring`, all of the club's."""
    results = Result.objects.filter(AWAITING_AN_ANSWER, Q(club=club) if club else Q(club__in=joined_clubs(user)))
    if not scoring:
        results = results.filter(sides__line_up__user=user)
    return results.order_by("pk").select_related("entered_by").prefetch_related("sides__line_up")


def _find_duplicates(new: Result, scores: Sequence[SideScore]) -> list[Result]:
    """Return the stored friendlies with the same players and score as a new one, the unconfirmed ones first.

    An unconfirmed friendly may be dated some days apart, because people who enter a result late seldom change its date.
    A confirmed friendly must be from the same day and entered by someone else. If one person enters the same score
    twice, the players are assumed to have played again.
    """
    start = start_of_day(_local_day(new), new.club.time_zone)
    unconfirmed = Q(status__in=UNCONFIRMED, played_at__range=(start - _DUPLICATE_SPAN, start + _DUPLICATE_SPAN))
    confirmed = Q(status=Status.STANDS, played_at__gte=start, played_at__lt=start + timedelta(days=1))
    candidates = new.club.results.filter(match=None, source=Result.Source.PAPER).prefetch_related("sides__line_up")
    candidates = candidates.filter(unconfirmed | (confirmed & ~Q(entered_by=new.entered_by)))
    for side in scores:
        candidates = candidates.filter(sides__appearances__player=side.line_up[0], sides__games=side.games)
    points = {frozenset(side.line_up): side.points for side in scores}

    def is_duplicate(earlier: Result) -> bool:
        stored = {frozenset(side.line_up): side.points for side in read_sides(earlier)}
        return stored.keys() == points.keys() and all(
            stored[line_up] == points[line_up] or None in (stored[line_up], points[line_up]) for line_up in points
        )

    return sorted(filter(is_duplicate, candidates), key=lambda result: result.status not in UNCONFIRMED)


def _local_day(result: Result) -> date:
    return result.played_at.astimezone(ZoneInfo(result.club.time_zone)).date()


def _in_club_time(club: Club, given: date | datetime | None) -> date | datetime | None:
    if given is None or isinstance(given, datetime):
        return make_aware(club.time_zone, given, "played_at")
    make_aware(club.time_zone, datetime.combine(given, time()), "played_at")  # This refuses an absurd year.
    return given


def _validate_report(actor: User, club: Club, when: datetime) -> None:
    if when > timezone.now() + timedelta(days=1):
        raise Invalid("That date is in the future.", "played_at")
    if club.results.filter(AWAITING_AN_ANSWER, entered_by=actor).count() >= MAX_UNCONFIRMED:
        raise Conflict(f"{MAX_UNCONFIRMED} of your friendlies are waiting to be confirmed. Get those confirmed first.")


def _confirm(actor: User, result: Result, scores: Sequence[SideScore] | None = None) -> Result:
    result = Result.objects.get(pk=result.pk)
    result.status = Status.STANDS
    store_result(result, scores)
    audit(result.club, actor, "result.confirmed", result, "Confirmed a friendly", after=_describe(result))
    return result


def _require_power(actor: User, result_id: int, power: Power) -> Access:
    return require(actor, find(Club.objects.all(), results__pk=result_id), power)


def _find_friendly(result_id: int) -> Result:
    result = find(Result.objects.filter(status__in=[Status.STANDS, *UNCONFIRMED]), pk=result_id)
    if result.match and not result.is_voided:
        raise Conflict(f"This result belongs to match {result.match_id}. Correct or clear it there.")
    return result


def _validate_figures(
    games: Sequence[int] | None, points: Sequence[int] | None
) -> tuple[Sequence[int], Sequence[int] | None]:
    """Return each side's games won and points, given one or the other. Level points are one drawn game."""
    if points and games is None:
        return games_from_points(points), points
    if not games or points:
        raise Invalid("Give the games won by each side, or the points of one game.", "games")
    if not any(games):
        raise Invalid("A result needs at least one game.", "games")
    if not is_plausible_game_count(games):
        hint = f"If {format_score(games)} is the score of one game, give it as points."
        raise Invalid(f"That is {sum(games)} games, and the limit is {MAX_PLAUSIBLE_GAMES}. {hint}", "games")
    return games, None


def _build_sides(
    club: Club, sides: Sequence[Sequence[int]], games: Sequence[int], points: Sequence[int] | None
) -> list[SideScore]:
    everyone = [player for side in sides for player in side]
    if len(sides) < 2 or len(everyone) > 4 or pool_for(map(len, sides)) is None:
        raise Invalid("Give two, three or four single players, or two pairs.", "sides")
    if len(set(everyone)) != len(everyone):
        raise Invalid("The same player is named twice.", "sides")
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
