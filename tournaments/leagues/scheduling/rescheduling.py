from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.utils import formats, timezone

from core.errors import Conflict, Invalid
from core.stale_pages import fingerprint, require_unchanged
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.time_zones import make_aware
from tournaments.competitions.matches.bookings import require_free
from tournaments.competitions.matches.in_play import is_in_play
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.competitions.matches.round_dates import window_end
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.leagues.late_results import lateness
from tournaments.leagues.venues import get_or_create_venue
from tournaments.live_play import live_play
from tournaments.models import Match, Season, User, Venue

#: A match may be brought forward, but a date this long before the season probably has a mistyped year.
_TOO_EARLY = timedelta(days=60)


def require_season(match: Match) -> Season:
    season = match.stage.competition.season
    if season is None:
        raise Conflict("Only a season’s matches have dates to arrange.")
    return season


def display_zone(user: User | None, match: Match) -> str:
    """Return the zone in which to show a match's times: the user's for an online match, else the competition's."""
    return (match.online and user and user.time_zone) or match.stage.competition.time_zone


def format_time(moment: datetime | None, zone: str) -> str:
    return formats.date_format(moment.astimezone(ZoneInfo(zone)), "D j M Y, H:i T") if moment else "no date"


def schedule_fingerprint(match: Match) -> str:
    return fingerprint(match.sequence)


def require_not_begun(match: Match) -> None:
    if match.state in Match.OVER or is_in_play(match):
        raise Conflict("This match is over." if match.state in Match.OVER else "This match has begun.")


def move_match(
    actor: User, match: Match, starts_at: datetime | None, venue: str | None = None, anyway: bool = False
) -> None:
    """Set a match's time, venue or both, as an organiser. A double booking is refused unless `anyway` is true."""
    club = match.stage.competition.club
    require(actor, club, Power.ORGANISE)
    with lock_and_process_results(club):
        match = reload_match(match)
        require_not_begun(match)
        season = require_season(match)
        moment = make_aware(season.time_zone, starts_at, "starts_at") or match.starts_at
        place = match.venue if venue is None else get_or_create_venue(club, venue)
        if starts_at and moment and moment.date() < season.starts_on - _TOO_EARLY:
            raise Invalid(f"That is long before the season’s start, on {season.starts_on:%d %B %Y}.", "starts_at")
        if moment and not anyway:
            require_free(match, moment, place)
        if starts_at or place != match.venue:
            reschedule(actor, match, moment, place, postponed=match.postponed and starts_at is None)


def postpone_match(actor: User, match: Match, seen: str | None = None) -> None:
    """Suspend a match's date and deadline until an organiser sets a new time or its sides agree one."""
    club = match.stage.competition.club
    require(actor, club, Power.ORGANISE)
    with lock_and_process_results(club):
        match = reload_match(match)
        require_not_begun(match)
        if not match.postponed:
            require_unchanged(seen, schedule_fingerprint(match), "This match")
            reschedule(actor, match, match.starts_at, match.venue, postponed=True)


def reschedule(actor: User | None, match: Match, moment: datetime | None, venue: Venue | None, postponed: bool) -> None:
    """Save a match's new time, venue and postponement, and log the change. The caller holds the club's lock."""
    season = require_season(match)

    def arrangement() -> str:
        time = format_time(match.starts_at, season.time_zone)
        return "postponed" if match.postponed else f"{time}, {match.venue}" if match.venue else time

    before, was = arrangement(), (match.starts_at, match.venue, match.postponed)
    match.starts_at, match.venue, match.postponed = moment, venue, postponed
    if was == (moment, venue, postponed):
        return
    if match.due_by and moment and not postponed:
        match.due_by = max(match.due_by, _earliest_deadline(season, match, moment))
    match.rearranged = True
    match.revise()
    match.save(update_fields=["starts_at", "venue", "postponed", "due_by", "rearranged", *Match.revision()])
    match.proposals.update(is_open=False, accepted=False)
    action, verb = ("match.postponed", "Postponed") if postponed else ("match.dated", "Moved")
    audit(season.club, actor, action, match, f"{verb} {mention(match)}", before, arrangement())
    if postponed or moment != was[0]:
        lateness.forgive(actor, Match.objects.filter(pk=match.pk))
    if match.online:
        live_play().sync_tables(match.pk)


def resize_windows(season: Season) -> None:
    """Apply the season's `window_days` to its unplayed matches. A window that is already open is never shortened."""
    matches = Match.objects.filter(stage__competition__season=season, state=Match.State.READY)
    for match in matches.filter(opens_at__isnull=False, due_by__gt=timezone.now()).select_related("stage__competition"):
        assert match.opens_at is not None
        ends = [match.opens_at.astimezone(season.zone) + timedelta(days=season.window_days)]
        ends += [match.due_by] if match.due_by and match.opens_at <= timezone.now() else []
        ends += [_earliest_deadline(season, match, match.starts_at)] if match.starts_at else []
        Match.objects.filter(pk=match.pk).exclude(due_by=max(ends)).update(due_by=max(ends), **Match.revision())


def _earliest_deadline(season: Season, match: Match, starts_at: datetime) -> datetime:
    """Return a deadline that leaves time to sit down and claim a no-show, or a whole window for a slow game."""
    if match.stage.competition.options.clock.is_slow:
        return window_end(season, starts_at)
    return starts_at + timedelta(minutes=season.grace_minutes, hours=1)
