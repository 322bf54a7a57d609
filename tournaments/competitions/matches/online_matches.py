"""Online matches: which are due to start, which wait for a table, and moving a match online or to paper."""

from collections.abc import Mapping

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from core.errors import Conflict
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.competitions.matches.change_notices import Reason, notify_players
from tournaments.competitions.matches.in_play import require_idle
from tournaments.competitions.matches.match_queries import reload_match
from tournaments.competitions.progress.advancement import call_to_tables
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.live_play import live_play
from tournaments.models import Club, Match, Side, User
from tournaments.models.hosting import club_is_open


def due_matches() -> QuerySet[Match]:
    """Return the online matches that should have a table now.

    A match waits for its start time, and for its entries' online matches in earlier rounds.
    """
    earlier = Side.objects.filter(
        entry__sides__match=OuterRef("pk"),
        match__stage=OuterRef("stage"),
        match__round__lt=OuterRef("round"),
        match__online=True,
        match__state__in=Match.OPEN,
    )
    matches, now = Match.objects.filter(online=True, state__in=Match.OPEN, postponed=False), timezone.now()
    # In a season, a match opens only at the time that its sides agreed, and does not wait for earlier rounds.
    in_season = Q(stage__competition__season__isnull=False)
    in_turn = Q(~Exists(earlier), stage__competition__season=None, starts_at=None)
    is_due = in_turn | Q(~Exists(earlier) | in_season, starts_at__lte=now)
    return matches.filter(is_due, club_is_open("stage__competition__club"))


def queued_matches() -> QuerySet[Match]:
    """Return the online matches that are waiting for a table because the site is full, longest wait first."""
    matches = Match.objects.filter(queued_at__isnull=False, online=True, state__in=Match.OPEN, postponed=False)
    return matches.order_by("queued_at", "pk")


def set_online(actor: User, match: Match, online: bool, *, interrupt: bool = False) -> None:
    """Move a match between paper and online play. Games that were finished online still count."""
    club = match.stage.competition.club
    require(actor, club, Power.ORGANISE)
    if online and match.stage.competition.match_kind == "timed":
        raise Conflict("A timed match is played with real cards.")
    if online and not match.stage.competition.has_rules:
        raise Conflict("The site does not know this game’s rules, so it is played with real cards.")
    with lock_and_process_results(club):
        match, row = reload_match(match), Match.objects.filter(pk=match.pk)
        if match.state in Match.OVER:
            raise Conflict("This match is over.")
        if match.online == online:
            return
        reason = Reason.MOVED_ONLINE if online else Reason.MOVED_TO_PAPER
        notify_players(require_idle(row, interrupt=interrupt, keeps_reports=True), reason)
        row.update(online=online, **Match.revision())
        live_play().sync_tables(match.pk)
        call_to_tables(match.stage.competition)
        audit(club, actor, "match.moved", match, f"Moved {mention(match)} {'online' if online else 'to paper'}")


def mark_queued(match: Match, waiting: bool) -> None:
    """Record that a match has started or stopped waiting for a table."""
    if waiting != (match.queued_at is not None):
        with lock_club(match.stage.competition.club):
            change = {"queued_at": timezone.now()} if waiting else {"queued_at": None, "left_queue_at": timezone.now()}
            Match.objects.filter(pk=match.pk, queued_at__isnull=waiting).update(**change)


def mark_playing(club: Club, attempts: Mapping[int, int]) -> None:
    """Record that the first cards of some matches have been dealt. `attempts` gives the attempt, by match id."""
    with lock_club(club):
        for attempt in set(attempts.values()):
            match_ids = [match_id for match_id, its_attempt in attempts.items() if its_attempt == attempt]
            ready = Match.objects.filter(pk__in=match_ids, attempt=attempt, state=Match.State.READY)
            ready.update(state=Match.State.PLAYING)
