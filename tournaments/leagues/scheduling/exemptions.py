"""Whether an online match's sides had a fair chance to play it. Without one, nobody can claim and nobody forfeits.

A short outage, or a short wait for a table on a full site, only delays the match's times.
"""

from datetime import datetime, timedelta

from django.utils import timezone

from tournaments.competitions.entries.team_line_ups import line_ups_by_table
from tournaments.leagues.scheduling.representatives import is_all_bots, list_representatives
from tournaments.models import Match, Season, Side
from tournaments.uptime import outages

#: People wait this long for a site to come back. After that they may fairly have gone.
MAX_WAIT = timedelta(minutes=15)
#: The end of a window, when those who have left it late must be able to play.
LAST_CHANCE = timedelta(days=1)
#: How long before it a time must be fixed, if an organiser sets it and if the sides agree it.
NOTICE_OF_A_SET_TIME = timedelta(days=1)
NOTICE_OF_AN_AGREED_TIME = timedelta(hours=2)
#: A side that offered a time is still looking out for the answer this long afterwards.
PROMPT_ANSWER = timedelta(hours=1)


def end_of_grace(starts_at: datetime, grace: timedelta) -> datetime | None:
    """It starts again after each short outage that falls in it. None after a long one."""
    end = starts_at + grace
    for outage in sorted(outages.downtime_since(starts_at).outages, key=lambda each: each.began_at):
        if outage.began_at <= end and outage.ended_at > starts_at:
            if outage.ended_at - max(outage.began_at, starts_at) > MAX_WAIT:
                return None
            end = max(end, outage.ended_at + outages.RECONNECT_TIME + grace)
    return end


def meeting_time(match: Match) -> datetime | None:
    """Return when the sides are to meet. In a game of days a move they need not be there together."""
    return match.starts_at if match.online and not match.stage.competition.options.clock.is_slow else None


def grace_deadline(season: Season, match: Match) -> datetime | None:
    """Return when the grace period ends. It is None if there is no time to meet, or the site kept the sides from it."""
    start = _playable_from(match)
    return end_of_grace(start, timedelta(minutes=season.grace_minutes)) if start else None


def no_show_exemption(season: Season, match: Match) -> str:
    """Return why nobody is to blame for missing the time to meet, as a clause. It is empty if they are."""
    if (starts_at := meeting_time(match)) is None:
        return ""
    if end_of_grace(starts_at, timedelta(minutes=season.grace_minutes)) is None:
        return "the site was down at the agreed time"
    if grace_deadline(season, match) is None:
        return "the site was full at the agreed time"
    if not _had_notice(match, starts_at):
        return "the time was fixed at short notice"
    return _for_having_no_table(match)


def deadline_exemption(season: Season, match: Match) -> str:
    """Return why nobody should forfeit a match that has not begun by its deadline, as a clause, or else nothing."""
    assert match.due_by is not None
    start = match.due_by - LAST_CHANCE
    if any(each.length > MAX_WAIT for each in outages.downtime_since(start).between(start, match.due_by)):
        return "the site was down"
    if meeting_time(match):
        return no_show_exemption(season, match)
    if match.due_by - match.revised_at < timedelta(days=season.window_days) / 2:
        return "its sides had less than half a window to play it"
    if match.starts_at:
        return _for_having_no_table(match)
    return "" if all(map(_can_arrange, match.sides.all())) else "a side has no account with which to agree a time"


def is_deadline_extended(due_by: datetime) -> bool:
    """Those who were kept from the table as the window closed get a little longer to sit down."""
    return outages.downtime_since(due_by - MAX_WAIT).extend_deadline(due_by, MAX_WAIT) > timezone.now()


def _playable_from(match: Match) -> datetime | None:
    """Return the time to meet, or the end of a short wait for a table. It is None in a wait, and after a long one."""
    if (starts_at := meeting_time(match)) is None or match.queued_at:
        return None
    moment = max(starts_at, match.left_queue_at or starts_at)
    return moment if moment - starts_at <= MAX_WAIT else None


def _had_notice(match: Match, starts_at: datetime) -> bool:
    agreed, notice = next((each for each in match.proposals.all() if each.accepted), None), starts_at - match.revised_at
    if agreed is None:
        return notice >= NOTICE_OF_A_SET_TIME
    prompt = match.revised_at <= min(agreed.made_at + PROMPT_ANSWER, starts_at)
    return prompt or notice >= NOTICE_OF_AN_AGREED_TIME


def _for_having_no_table(match: Match) -> str:
    fielded = all(line_ups_by_table(match.stage.competition, side) for side in match.sides.all())
    return "" if fielded else "a team has too few players for a table to open"


def _can_arrange(side: Side) -> bool:
    return is_all_bots(side) or any(player.user_id for player in list_representatives(side))
