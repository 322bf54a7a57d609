"""Lets two sides agree a time for their match, and lets one side claim the match if the other does not come."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q
from django.utils import timezone
from django.utils.text import capfirst

from core.errors import Conflict, Forbidden, Invalid
from core.stale_pages import require_unchanged
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.time_zones import make_aware
from tournaments.competitions.matches.bookings import require_free
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.leagues.scheduling import exemptions, rescheduling
from tournaments.leagues.scheduling.representatives import is_all_bots
from tournaments.live_play import live_play
from tournaments.models import Match, Proposal, Season, Side, User
from tournaments.results.entry import save_result
from tournaments.results.match_score import Score
from tournaments.results.reports import find_own_side

MAX_TIMES = 5


def propose_times(actor: User, match: Match, times: Sequence[datetime]) -> None:
    """Replace the times that the actor's side has offered. A time with no zone is in the season's zone."""
    season = _authorise(actor, match)
    with lock_and_process_results(season.club):
        match = reload_match(match)
        side = _require_arrangeable(actor, match)
        moments = sorted({make_aware(season.time_zone, moment, "times") or moment for moment in times})
        if not 0 < len(moments) <= MAX_TIMES:
            raise Invalid(f"Offer from 1 to {MAX_TIMES} times.", "times")
        for moment in moments:
            _check_time(actor, match, moment)
        match.proposals.filter(position=side.position, accepted=False).delete()
        offers = [Proposal.objects.create(match=match, position=side.position, at=moment) for moment in moments]
        offered = "; ".join(rescheduling.format_time(moment, season.time_zone) for moment in moments)
        audit(season.club, actor, "time.proposed", match, f"Proposed a time for {mention(match)}", after=offered)
        if all(is_all_bots(other) for other in match.sides.all() if other != side):
            _agree(None, match, offers[0])


def accept_proposal(actor: User, match: Match, proposal_id: int) -> None:
    season = _authorise(actor, match)
    with lock_and_process_results(season.club):
        match = reload_match(match)
        side = _require_arrangeable(actor, match)
        offer = match.proposals.filter(pk=proposal_id, is_open=True).exclude(position=side.position).first()
        if offer is None:
            raise Conflict("That time is no longer on offer.")
        _check_time(actor, match, offer.at)
        _agree(actor, match, offer)


def open_proposals(match: Match) -> list[Proposal]:
    now = timezone.now()
    return [offer for offer in match.proposals.all() if offer.is_open and offer.at > now and match.state == "ready"]


def claimable_from(match: Match) -> datetime | None:
    """Return the time from which a no-show can be claimed, or None if the match cannot be claimed."""
    season = match.stage.competition.season
    if season is None or match.postponed or match.state != Match.State.READY:
        return None
    return None if exemptions.no_show_exemption(season, match) else exemptions.grace_deadline(season, match)


def find_punctual_entries(season: Season, match: Match) -> set[int]:
    """Return the entries that came to the table within the grace period or, if none did, those that came at all."""
    arrivals, deadline = live_play().arrival_times(match), exemptions.grace_deadline(season, match)
    return {entry for entry, at in arrivals.items() if deadline and at <= deadline} or set(arrivals)


def claim_no_show(actor: User, match: Match, seen: str | None = None) -> None:
    season = _authorise(actor, match)
    with lock_and_process_results(season.club):
        match = reload_match(match)
        side = _require_arrangeable(actor, match)
        require_unchanged(seen, rescheduling.schedule_fingerprint(match), "This match")
        if refusal := explain_refused_claim(actor, match, side):
            raise Conflict(refusal)
        absent = [other.entry_id or 0 for other in match.sides.all() if other != side]
        save_result(actor, match, Score(absent=absent))


def explain_refused_claim(user: User, match: Match, side: Side) -> str:
    """Return the reason why a side cannot claim a no-show now, or an empty string if it can."""
    season, earliest = rescheduling.require_season(match), claimable_from(match)
    if not match.postponed and (exemption := exemptions.no_show_exemption(season, match)):
        return f"{capfirst(exemption)}, so nobody can claim this match."
    if earliest is None:
        return "A no-show can be claimed only in an online match with an agreed time."
    if earliest > timezone.now():
        when = rescheduling.format_time(earliest, rescheduling.display_zone(user, match))
        return f"A no-show can be claimed from {when}."
    punctual = find_punctual_entries(season, match)
    if not punctual:
        return "Your side must be at the table to claim. Sit down first."
    if side.entry_id not in punctual:
        return "The other side came to the table first. A side must be at the table on time to claim."
    return "" if len(punctual) == 1 else "Both sides have come to the table. Play now, or agree another time."


def _agree(actor: User | None, match: Match, offer: Proposal) -> None:
    rescheduling.reschedule(actor, match, offer.at, match.venue, postponed=False)
    match.proposals.update(is_open=False, accepted=Q(pk=offer.pk))


def _check_time(actor: User, match: Match, moment: datetime) -> None:
    zone = rescheduling.display_zone(actor, match)
    if moment <= timezone.now():
        raise Invalid(f"{rescheduling.format_time(moment, zone)} has passed.", "times")
    in_window = not (match.opens_at and match.due_by) or match.opens_at <= moment <= match.due_by
    if match.online and not (in_window or match.postponed):
        window = f"{rescheduling.format_time(match.opens_at, zone)} to {rescheduling.format_time(match.due_by, zone)}"
        raise Invalid(f"This round is played from {window}.", "times")
    require_free(match, moment, match.venue, "times")


def _require_side(actor: User, match: Match) -> Side:
    side = find_own_side(actor, match)
    if side is None:
        raise Forbidden("Only this match’s players, or a team’s captain, can do that.")
    return side


def _authorise(actor: User, match: Match) -> Season:
    """Check that the actor plays in the match, and return the match's season."""
    require(actor, match.stage.competition.club, Power.PLAY)
    _require_side(actor, match)
    return rescheduling.require_season(match)


def _require_arrangeable(actor: User, match: Match) -> Side:
    """Check that both sides are known and the match has not begun, and return the actor's side."""
    side = _require_side(actor, match)
    rescheduling.require_not_begun(match)
    if match.state != Match.State.READY:
        raise Conflict("It is not yet known who is in this match.")
    return side
