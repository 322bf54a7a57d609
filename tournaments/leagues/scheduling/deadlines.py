"""Opens the window of a season's online match, and settles the match if it has not begun when the window closes."""

import logging

from django.db.models import Q, QuerySet
from django.utils import timezone

from tournaments.clubs.audit_log import audit, mention
from tournaments.competitions.matches.match_queries import matches_with_sides, reload_match
from tournaments.competitions.matches.round_dates import dates_for
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.leagues.scheduling import arranging, exemptions, rescheduling
from tournaments.leagues.scheduling.representatives import is_all_bots
from tournaments.models import Match, Season
from tournaments.results.entry import save_result
from tournaments.results.match_score import Score

logger = logging.getLogger(__name__)


def matches_to_process() -> QuerySet[Match]:
    """Return the playable online matches whose deadline has passed or has not been set yet."""
    matches = Match.objects.filter(state=Match.State.READY, postponed=False, stage__competition__season__isnull=False)
    now = timezone.now()
    # Sides that had to queue for a table on a full site get time to sit down before the deadline applies.
    not_queueing = Q(queued_at=None) & ~Q(left_queue_at__gt=now - exemptions.MAX_WAIT)
    return matches.filter(Q(due_by=None) | Q(not_queueing, due_by__lte=now), online=True)


def process_match(match_id: int) -> None:
    if (match := matches_with_sides().filter(pk=match_id).first()) is None:
        return
    with lock_and_process_results(match.stage.competition.club):
        if not matches_to_process().filter(pk=match_id).exists():
            return
        match = reload_match(match)
        if match.due_by is None:
            _open_window(match)
        elif not exemptions.is_deadline_extended(match.due_by):
            _apply_deadline(rescheduling.require_season(match), match)


def _open_window(match: Match) -> None:
    now = timezone.now()
    opens_at = max(match.opens_at or now, match.starts_at or now, now)
    starts_at, match.opens_at, match.due_by = dates_for(match.stage.competition, opens_at, online=True)
    match.starts_at = match.starts_at or starts_at
    match.revise()
    match.save(update_fields=["opens_at", "due_by", "starts_at", *Match.revision()])


def _apply_deadline(season: Season, match: Match) -> None:
    """Settle a match that missed its deadline, as `season.at_deadline` says, unless its sides have an exemption.

    The match is marked as postponed even if it is forfeited. Otherwise, clearing the forfeit would make it overdue
    again, and it would be forfeited a second time.
    """
    sides, came = list(match.sides.all()), arranging.find_punctual_entries(season, match)
    exemption = exemptions.deadline_exemption(season, match)
    if len(came) == len(sides):
        exemption = exemption or "both sides came to the table, but never together"
    tried = set(came)
    if match.starts_at is None:
        offered = set(match.proposals.values_list("position", flat=True))
        tried |= {side.entry_id or 0 for side in sides if side.position in offered or is_all_bots(side)}
    rewarded = tried if season.at_deadline == Season.Deadline.EFFORT and len(tried) == 1 else set()
    rescheduling.reschedule(None, match, match.starts_at, match.venue, postponed=True)
    if exemption:
        logger.info("Match %s is postponed, not forfeited, because %s.", match.pk, exemption)
        audit(season.club, None, "match.excused", match, f"Postponed {mention(match)}, because {exemption}")
    elif season.at_deadline != Season.Deadline.ORGANISER:
        save_result(None, match, Score(absent=[side.entry_id or 0 for side in sides if side.entry_id not in rewarded]))
