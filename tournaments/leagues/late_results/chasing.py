"""Reminds captains of missing results and makes the deductions for lateness, from the sweep or at an official's tap."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, time, timedelta

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import formats, timezone

from core.errors import Conflict
from engine.text.words import join_with_and
from tournaments.clubs import notify
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.notify import NewNotice
from tournaments.clubs.permissions import Actor, Power, require
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.competitions.progress.processing import lock_and_process_results, lock_as_organiser
from tournaments.leagues.late_results import lateness
from tournaments.leagues.late_results.lateness import late_result_of, result_deadline
from tournaments.leagues.scheduling.representatives import can_be_notified, list_representatives
from tournaments.models import AuditEntry, Deduction, LateResult, Match, Notice, Player, Season, User
from tournaments.models.hosting import club_is_open
from tournaments.uptime import outages

_WEEK = timedelta(weeks=1)
#: After its deadline, a result is chased weekly this many more times. It then stays on the secretary's list.
_WEEKLY_REMINDERS = 2
#: The sweep ignores older matches. This is the longest time to send a result, and the weeks of chasing that follow.
_OLDEST = timedelta(days=28) + _WEEK * (_WEEKLY_REMINDERS + 1)
#: The site sends no reminder this soon after another. An official's second tap within `_BY_HAND_GAP` sends none.
_GAP, _BY_HAND_GAP = timedelta(hours=6), timedelta(hours=1)


def seasons_to_chase() -> set[int]:
    """Return the ids of the seasons in which a reminder or a deduction has fallen due."""
    matches = _chased(Match.objects.select_related("stage__competition__season"))
    return {_season_of(match).pk for match in matches if _is_reminder_due(match) or _is_deduction_due(match)}


def chase_season(season_id: int) -> None:
    """Make a season's due deductions and send its due reminders. Each person gets one notice, however many are due."""
    if (season := Season.objects.select_related("league__club").filter(pk=season_id).first()) is None:
        return
    with lock_and_process_results(season.club):
        matches = list(_chased(_with_captains()).filter(stage__competition__season=season))
        deducted = [match for match in filter(_is_deduction_due, matches) if _deduct_if_fair(match)]
        if chased := [match for match in matches if match in deducted or _is_reminder_due(match)]:
            notify.send(_secretary_notices(_season_of(chased[0]), chased))
            _remind(chased, deducted)


def remind_now(actor: User, match: Match) -> int:
    """Remind the captains of a missing result, and return how many people were told."""
    club = match.stage.competition.club
    require(actor, club, Power.SCORE)
    with lock_and_process_results(club):
        match = _reload_missing(match)
        if (last := late_result_of(match).reminded_at) and timezone.now() - last < _BY_HAND_GAP:
            return 0
        if told := _captains_of(match):
            audit(club, actor, "match.chased", match, f"Reminded the captains of {mention(match)}")
            _remind([match])
        return len(told)


def deduct_now(actor: User, match: Match) -> list[Deduction]:
    """Make the deduction for a late result, unless it stands already. Return the match's deductions."""
    with lock_as_organiser(actor, match.stage.competition.club):
        match = _reload_missing(match)
        if standing := list(Deduction.objects.filter(late_results__match=match)):
            return standing
        if not lateness.can_cost_points(_season_of(match), match):
            raise Conflict("There is no deduction for this match. It is not late, or the season deducts nothing.")
        deductions = lateness.deduct(actor, _season_of(match), match)
        _remind([match], [match])
        return deductions


def _with_captains() -> QuerySet[Match]:
    people = ("sides__entry__players", "sides__entry__team__captain")
    related = (f"{path}__{name}" for path in people for name in ("user", "push_subscriptions"))
    return matches_with_sides().select_related("late_result").prefetch_related(*related)


def _reload_missing(match: Match) -> Match:
    if (found := _with_captains().filter(lateness.awaiting_a_result(), pk=match.pk).first()) is None:
        raise Conflict("No result is missing for this match. It may have just come in.")
    return found


def _chased(matches: QuerySet[Match]) -> QuerySet[Match]:
    in_open_season = Q(stage__competition__season__closed_at=None) & club_is_open("stage__competition__club")
    recent = matches.filter(lateness.awaiting_a_result(), in_open_season, starts_at__gt=timezone.now() - _OLDEST)
    return recent.select_related("late_result")


def _season_of(match: Match) -> Season:
    season = match.stage.competition.season
    assert season is not None
    return season


def _is_reminder_due(match: Match) -> bool:
    """Return whether a time for a reminder has passed since the last reminder.

    The times are noon on the day after the match, the deadline, and then weekly. A fixture that reached the site over
    a week after its date, as in an imported season, is never chased.
    """
    assert match.starts_at is not None
    season, now = _season_of(match), timezone.now()
    deadline, day_after = result_deadline(season, match), match.starts_at.astimezone(season.zone) + timedelta(days=1)
    weekly = [deadline + _WEEK * weeks for weeks in range(_WEEKLY_REMINDERS + 1)]
    times = [min(datetime.combine(day_after, time(12), season.zone), deadline - 2 * _GAP), *weekly]
    if not season.reminds_captains or match.revised_at > match.starts_at + _WEEK or now > times[-1] + _WEEK:
        return False
    last = late_result_of(match).reminded_at
    return any(moment <= now and (last is None or last < moment - _GAP) for moment in times)


def _is_deduction_due(match: Match) -> bool:
    """Return whether the deadline has passed, for a match that was played under the rule and was on the site then."""
    assert match.starts_at is not None
    season = _season_of(match)
    if late_result_of(match).deducted_at or not lateness.can_cost_points(season, match):
        return False
    if max(match.revised_at, season.deducts_since or match.revised_at) > match.starts_at:
        return False
    deadline = result_deadline(season, match)
    return (
        outages.downtime_since(match.starts_at).extend_deadline(deadline, deadline - match.starts_at) <= timezone.now()
    )


def _deduct_if_fair(match: Match) -> bool:
    """Make a due deduction, unless a result did come in and was then removed, or the club was closed meanwhile."""
    assert match.starts_at is not None
    log = AuditEntry.objects.filter(subject_type=match._meta.label_lower, subject_id=match.pk, at__gte=match.starts_at)
    if log.filter(action__startswith="result.").exists() or match.stage.competition.club.was_closed_since(
        match.starts_at
    ):
        lateness.mark_decided(match)
        return False
    lateness.deduct(None, _season_of(match), match)
    return True


def _captains_of(match: Match) -> list[Player]:
    """Return those who act for the match's sides, and who can be notified."""
    return [player for side in match.sides.all() for player in list_representatives(side) if can_be_notified(player)]


def _remind(matches: Sequence[Match], deducted: Collection[Match] = ()) -> None:
    now, by_captain = timezone.now(), defaultdict(list)
    for match in matches:
        LateResult.objects.update_or_create(match_id=match.pk, defaults={"reminded_at": now})
        for recipient in notify.list_recipients(_captains_of(match)):
            by_captain[recipient].append(match)
    key = f"late-{now.timestamp()}"
    notify.send(_captain_notice(to, own, deducted, key) for to, own in by_captain.items())


def _captain_notice(to: Actor, matches: Sequence[Match], deducted: Collection[Match], key: str) -> NewNotice:
    match, season = matches[0], _season_of(matches[0])
    competition, deadline = match.stage.competition, result_deadline(season, match)
    if len(matches) > 1:
        cost = " Points have been deducted for lateness." if any(each in deducted for each in matches) else ""
        text = f"{len(matches)} of your results in {season} have not come in.{cost} Please send them"
        return NewNotice(to, competition.club_id, Notice.Kind.REMINDER, key, text, reverse("overview:my-matches"))
    if match in deducted:
        at_fault = join_with_and(lateness.entries_at_fault(season, match))
        cost = competition.scheme.deduction(season.late_deduction)
        text = f"the result is late, so {at_fault} had {cost}. Please send it"
    elif deadline <= timezone.now():
        text = "the result is late. Please send it"
    else:
        text = f"please send the result by {formats.date_format(deadline, 'D j M, H:i')}"
    return notify.match_notice(match, to, Notice.Kind.REMINDER, key, text)


def _secretary_notices(season: Season, chased: Sequence[Match]) -> Iterator[NewNotice]:
    """Yield a notice for each organiser, if any of these matches has not been chased since its deadline passed."""
    now, newly_late = timezone.now(), 0
    for match in chased:
        deadline, last = result_deadline(season, match), late_result_of(match).reminded_at
        newly_late += deadline <= now and (last is None or last < deadline)
    if newly_late:
        text = f"{newly_late} result{' is' if newly_late == 1 else 's are'} late in {season}"
        key, path = f"late-results-{now.timestamp()}:{season.pk}", reverse("leagues:outstanding", args=[season.pk])
        for user in notify.list_organisers(season.club):
            yield NewNotice(user, season.club.pk, Notice.Kind.DISPUTE, key, text, path)
