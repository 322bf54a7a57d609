"""Two sides agree a time between themselves; and what happens when they do not, or one stays away."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from tournaments.clubs.changes import audit
from tournaments.clubs.clock import local_time
from tournaments.clubs.permissions import Power, find, require
from tournaments.competitions.bookings import require_free
from tournaments.competitions.matches import describe, fresh, with_sides
from tournaments.competitions.processing import up_to_date
from tournaments.errors import Conflict, Forbidden, Invalid
from tournaments.leagues import dates, excuses
from tournaments.leagues.fixtures import window_from
from tournaments.live_play import live_play
from tournaments.models import Match, Proposal, Season, Side, User
from tournaments.results.reports import side_of
from tournaments.results.score import Score
from tournaments.results.scores import let_stand

logger = logging.getLogger(__name__)

MAX_TIMES = 5


def propose(actor: User, match: Match, times: Sequence[datetime]) -> None:
    """These take the place of any that the side had offered. A time with no zone is the season's."""
    season = _own_season(actor, match)
    with up_to_date(season.club):
        match = fresh(match)
        side = _own_side(actor, match)
        moments = sorted({local_time(season.time_zone, each, "times") or each for each in times})
        if not 0 < len(moments) <= MAX_TIMES:
            raise Invalid(f"Offer from 1 to {MAX_TIMES} times.", "times")
        for moment in moments:
            _check_time(season, match, moment)
        match.proposals.filter(position=side.position).delete()
        Proposal.objects.bulk_create(Proposal(match=match, position=side.position, at=each) for each in moments)
        offered = "; ".join(dates.in_words(season, each) for each in moments)
        audit(season.club, actor, "time.proposed", match, f"Proposed a time for {describe(match)}", after=offered)
        if all(_is_bots(other) for other in match.sides.all() if other != side):
            dates.reschedule(None, match, moments[0], match.venue, postponed=False)


def accept(actor: User, match: Match, proposal_id: int) -> None:
    season = _own_season(actor, match)
    with up_to_date(season.club):
        match = fresh(match)
        side = _own_side(actor, match)
        offer = match.proposals.filter(pk=proposal_id, is_open=True).exclude(position=side.position).first()
        if offer is None:
            raise Conflict("That time is no longer on offer.")
        _check_time(season, match, offer.at)
        dates.reschedule(actor, match, offer.at, match.venue, postponed=False)
        match.proposals.update(is_open=False)


def on_offer(match: Match) -> list[Proposal]:
    now = timezone.now()
    return [each for each in match.proposals.all() if each.is_open and each.at > now and match.state == "ready"]


def may_claim_from(match: Match) -> datetime | None:
    """When a side that is at the table can claim the match from one that is not. None if it cannot."""
    competition = match.stage.competition
    timed = match.online and not match.postponed and not competition.options.clock.is_slow
    start = excuses.playable_from(match)
    if not (timed and competition.season and start and match.state == Match.State.READY):
        return None
    return excuses.end_of_grace(start, timedelta(minutes=competition.season.grace_minutes))


def claim_no_show(actor: User, match: Match) -> None:
    season = _own_season(actor, match)
    with up_to_date(season.club):
        match = fresh(match)
        side, allowed = _own_side(actor, match), may_claim_from(match)
        if allowed is None and excuses.missed_its_time(season, match):
            raise Conflict("The site was down at the agreed time, so nobody can claim this match. Agree another time.")
        if allowed is None and excuses.was_kept_waiting(match):
            raise Conflict("The site was full at the agreed time, so nobody can claim this match.")
        if allowed is None or allowed > timezone.now():
            after = (
                f"from {dates.in_words(season, allowed)}" if allowed else "only in an online match with an agreed time"
            )
            raise Conflict(f"A no-show can be claimed {after}.")
        seated = live_play().seated_entries(match)
        if side.entry_id not in seated:
            raise Conflict("Your side must be at the table to claim. Sit down first.")
        absent = [other.entry_id or 0 for other in match.sides.all() if other.entry_id not in seated]
        if not absent:
            raise Conflict("The other side has sat down.")
        let_stand(actor, match, Score(absent=absent))


def needing_attention() -> QuerySet[Match]:
    """Matches past their deadline, and those that became playable without a window or a venue."""
    matches = Match.objects.filter(state=Match.State.READY, postponed=False, stage__competition__season__isnull=False)
    now = timezone.now()
    # Those who have waited for a table get time to sit down at it.
    has_had_its_chance = Q(queued_at=None) & ~Q(left_queue_at__gt=now - excuses.PATIENCE)
    online = Q(online=True) & (Q(due_by=None) | Q(has_had_its_chance, due_by__lte=now))
    return matches.filter(
        online | Q(online=False, stage__format="knockout", venue=None, sequence=0, starts_at__isnull=False)
    )


def attend_to(match_id: int) -> None:
    if (match := with_sides().filter(pk=match_id).first()) is None:
        return
    season = dates.season_of(match)
    with up_to_date(season.club):
        if not needing_attention().filter(pk=match_id).exists():
            return
        match = find(with_sides(), pk=match_id)
        if not match.online:
            _find_venue(season, match)
        elif match.due_by is None:
            _open_window(season, match)
        elif not excuses.deadline_waits(match.due_by):
            _apply_deadline(season, match)


def _find_venue(season: Season, match: Match) -> None:
    """The home side's, or the away side's if that is taken. The sequence shows that this has been tried."""
    assert match.starts_at is not None
    taken = set(dates.on_the_night(season, match.starts_at).values_list("venue", flat=True))
    own = [side.entry.venue_id for side in match.sides.all() if side.entry]
    venue = next((each for each in own if each and each not in taken), None)
    Match.objects.filter(pk=match.pk).update(venue=venue, sequence=1)


def _open_window(season: Season, match: Match) -> None:
    now = timezone.now()
    match.opens_at = max(match.opens_at or match.starts_at or now, now)
    match.due_by = window_from(season, match.opens_at)
    if match.stage.competition.options.clock.is_slow:
        match.starts_at = match.starts_at or match.opens_at
    match.save(update_fields=["opens_at", "due_by", "starts_at"])


def _apply_deadline(season: Season, match: Match) -> None:
    """Marked as postponed either way, so that a result which an organiser clears is not just forfeited again."""
    sides = list(match.sides.all())
    tried = live_play().seated_entries(match)
    if match.starts_at is None:
        offered = set(match.proposals.values_list("position", flat=True))
        tried |= {side.entry_id or 0 for side in sides if side.position in offered or _is_bots(side)}
    absent = [side.entry_id or 0 for side in sides]
    if season.at_deadline == Season.Deadline.EFFORT and len(tried) == 1:
        absent = [entry for entry in absent if entry not in tried]
    excused, kept_waiting = excuses.is_excused(season, match), excuses.was_kept_waiting(match)
    dates.reschedule(None, match, match.starts_at, match.venue, postponed=True)
    if excused:
        logger.info("An outage was forgiven: match %s is postponed, not forfeited.", match.pk)
        audit(season.club, None, "match.excused", match, f"Postponed {describe(match)}, because the site was down")
    elif kept_waiting:
        audit(season.club, None, "match.excused", match, f"Postponed {describe(match)}, because the site was full")
    elif season.at_deadline != Season.Deadline.ORGANISER:
        let_stand(None, match, Score(absent=absent))


def _check_time(season: Season, match: Match, moment: datetime) -> None:
    if moment <= timezone.now():
        raise Invalid(f"{dates.in_words(season, moment)} has passed.", "times")
    in_window = not (match.opens_at and match.due_by) or match.opens_at <= moment <= match.due_by
    if match.online and not (in_window or match.postponed):
        window = f"{dates.in_words(season, match.opens_at)} to {dates.in_words(season, match.due_by)}"
        raise Invalid(f"This round is played from {window}.", "times")
    require_free(match, moment, match.venue, "times")


def _require_side(actor: User, match: Match) -> Side:
    side = side_of(actor, match)
    if side is None:
        raise Forbidden("Only this match’s players, or a team’s captain, can do that.")
    return side


def _own_season(actor: User, match: Match) -> Season:
    require(actor, match.stage.competition.club, Power.PLAY)
    _require_side(actor, match)
    return dates.season_of(match)


def _own_side(actor: User, match: Match) -> Side:
    side = _require_side(actor, match)
    dates.check_not_begun(match)
    if match.state != Match.State.READY:
        raise Conflict("It is not yet known who is in this match.")
    return side


def _is_bots(side: Side) -> bool:
    return bool(side.players) and all(player.bot for player in side.players)
