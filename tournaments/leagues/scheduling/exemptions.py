"""Decides whether an online match's sides had a fair chance to play. If not, nobody can claim and nobody forfeits.

A short outage, or a short wait for a table on a full site, only delays the match's times.
"""

from datetime import datetime, timedelta

from django.utils import timezone

from tournaments.competitions.entries.team_line_ups import line_ups_by_table
from tournaments.leagues.scheduling.representatives import is_all_bots, list_representatives
from tournaments.models import Match, Season, Side
from tournaments.uptime import outages

#: Players are expected to wait this long for the site to come back or for a table to be free.
MAX_WAIT = timedelta(minutes=15)
#: Neither side forfeits if an outage longer than `MAX_WAIT` comes within this time before the deadline.
_LAST_CHANCE = timedelta(days=1)
#: A side can be blamed for missing a match only if its time was fixed at least this far ahead. The first limit is for a
#: time that an organiser set, and the second for a time that the sides agreed.
_NOTICE_IF_SET = timedelta(days=1)
_NOTICE_IF_AGREED = timedelta(hours=2)
#: A time accepted this soon after it was proposed is binding, however short the notice.
_PROMPT_ANSWER = timedelta(hours=1)


def _end_of_grace(season: Season, starts_at: datetime) -> datetime | None:
    """Return when the grace period ends, restarting it after each short outage. Return None after a long outage."""
    grace = timedelta(minutes=season.grace_minutes)
    end = starts_at + grace
    for outage in sorted(outages.downtime_since(starts_at).outages, key=lambda outage: outage.began_at):
        if outage.began_at <= end and outage.ended_at > starts_at:
            if outage.ended_at - max(outage.began_at, starts_at) > MAX_WAIT:
                return None
            end = max(end, outage.ended_at + outages.RECONNECT_TIME + grace)
    return end


def _meeting_time(match: Match) -> datetime | None:
    """Return when both sides must be online, or None if the match has no time, uses real cards or is a slow game."""
    return match.starts_at if match.online and not match.stage.competition.options.clock.is_slow else None


def grace_deadline(season: Season, match: Match) -> datetime | None:
    """Return when the grace period ends, or None if there is no meeting time or the site was down or full."""
    start = _playable_from(match)
    return _end_of_grace(season, start) if start else None


def no_show_exemption(season: Season, match: Match) -> str:
    """Return a clause saying why nobody is to blame for missing the agreed time, or else an empty string."""
    if (starts_at := _meeting_time(match)) is None:
        return ""
    if season.club.was_closed_since(starts_at - _NOTICE_IF_SET):
        return "the club was closed"
    if _end_of_grace(season, starts_at) is None:
        return "the site was down at the agreed time"
    if grace_deadline(season, match) is None:
        return "the site was full at the agreed time"
    if not _had_notice(match, starts_at):
        return "the time was fixed at short notice"
    return _short_team_exemption(match)


def deadline_exemption(season: Season, match: Match) -> str:
    """Return a clause saying why nobody should forfeit a match at its deadline, or else an empty string."""
    assert match.due_by is not None
    start = match.due_by - _LAST_CHANCE
    if any(outage.length > MAX_WAIT for outage in outages.downtime_since(start).between(start, match.due_by)):
        return "the site was down"
    if season.club.was_closed_since(min(start, match.opens_at or start)):
        return "the club was closed"
    if _meeting_time(match):
        return no_show_exemption(season, match)
    if match.due_by - match.revised_at < timedelta(days=season.window_days) / 2:
        return "its sides had less than half a window to play it"
    if match.starts_at:
        return _short_team_exemption(match)
    return "" if all(map(_can_arrange, match.sides.all())) else "a side has no account with which to agree a time"


def is_deadline_extended(due_by: datetime) -> bool:
    """Return whether a deadline that has passed is still being extended because of an outage."""
    return outages.downtime_since(due_by - MAX_WAIT).extend_deadline(due_by, MAX_WAIT) > timezone.now()


def _playable_from(match: Match) -> datetime | None:
    """Return when play could start: the meeting time, or later if the sides had to queue for a table.

    Return None if there is no meeting time, or the sides are still queueing, or they left the queue more than
    `MAX_WAIT` after the meeting time.
    """
    if (starts_at := _meeting_time(match)) is None or match.queued_at:
        return None
    moment = max(starts_at, match.left_queue_at or starts_at)
    return moment if moment - starts_at <= MAX_WAIT else None


def _had_notice(match: Match, starts_at: datetime) -> bool:
    agreed = next((offer for offer in match.proposals.all() if offer.accepted), None)
    notice = starts_at - match.revised_at
    if agreed is None:
        return notice >= _NOTICE_IF_SET
    prompt = match.revised_at <= min(agreed.made_at + _PROMPT_ANSWER, starts_at)
    return prompt or notice >= _NOTICE_IF_AGREED


def _short_team_exemption(match: Match) -> str:
    fielded = all(line_ups_by_table(match.stage.competition, side) for side in match.sides.all())
    return "" if fielded else "a team has too few players for a table to open"


def _can_arrange(side: Side) -> bool:
    return is_all_bots(side) or any(player.user_id for player in list_representatives(side))
