"""What an outage, or a wait for a table on a full site, does to an online match's times.

A short one delays them. After a long one, nobody forfeits.
"""

from datetime import datetime, timedelta

from django.utils import timezone

from tournaments.models import Match, Season
from tournaments.realtime import outages

#: People wait this long for a site to come back. After that they may fairly have gone.
PATIENCE = timedelta(minutes=15)
#: The end of a window, when those who have left it late must be able to play.
LAST_CHANCE = timedelta(days=1)


def end_of_grace(starts_at: datetime, grace: timedelta) -> datetime | None:
    """It starts again after each short outage that falls in it. None after a long one."""
    end = starts_at + grace
    for outage in sorted(outages.since(starts_at).outages, key=lambda each: each.began_at):
        if outage.began_at <= end and outage.ended_at > starts_at:
            if outage.ended_at - max(outage.began_at, starts_at) > PATIENCE:
                return None
            end = max(end, outage.ended_at + outages.RECONNECTING + grace)
    return end


def playable_from(match: Match) -> datetime | None:
    """Its agreed time, or the end of a short wait for a table. None during a wait, and after a long one."""
    if match.starts_at is None or match.queued_at:
        return None
    moment = max(match.starts_at, match.left_queue_at or match.starts_at)
    return moment if moment - match.starts_at <= PATIENCE else None


def was_kept_waiting(match: Match) -> bool:
    """The site was full when its sides had agreed to meet."""
    meeting = match.starts_at is not None and not match.stage.competition.options.clock.is_slow
    return meeting and playable_from(match) is None


def missed_its_time(season: Season, match: Match) -> bool:
    """A long outage fell when its sides had agreed to meet."""
    meeting = match.online and not match.stage.competition.options.clock.is_slow and match.starts_at
    return bool(meeting and end_of_grace(meeting, timedelta(minutes=season.grace_minutes)) is None)


def deadline_waits(due_by: datetime) -> bool:
    """Those who were kept from the table as the window closed get a little longer to sit down."""
    return outages.since(due_by - PATIENCE).fair_deadline(due_by, PATIENCE) > timezone.now()


def is_excused(season: Season, match: Match) -> bool:
    assert match.due_by is not None
    start = match.due_by - LAST_CHANCE
    late = outages.since(start).between(start, match.due_by)
    return missed_its_time(season, match) or any(each.length > PATIENCE for each in late)
