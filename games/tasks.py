"""The Celery tasks of live play."""

import logging
from collections import defaultdict
from contextlib import suppress
from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from core import retries
from core.after_commit import queue_task
from core.retries import RowTask, queue_each
from games.coach import hints, idle_reviews, reviews
from games.duplicate import coach, progress
from games.fairness import jack_counts
from games.models import Table
from games.play import clocks, moves, saving, visits
from games.play.table_state import lock_table, open_tables
from games.tables import capacity, former_members, match_tables, reminders
from tournaments.clubs.locking import broadcast_change
from tournaments.competitions.matches import online_matches
from tournaments.competitions.progress.processing import process_pending
from tournaments.models import Club, Match
from tournaments.pairing.clocks import HOUR
from tournaments.uptime import outages

logger = logging.getLogger(__name__)

#: A bot's move or a deal that is this late has probably lost its task.
OVERDUE = timedelta(seconds=2)
ABANDONED = timedelta(days=2)


@shared_task(name="games.take_turn", base=RowTask)
def take_turn(table_id: int, move_number: int) -> None:
    with suppress(moves.StaleMove):
        moves.deal_or_move_bot(table_id, move_number)


@shared_task(name="games.deal")
def deal(*turns: tuple[int, int]) -> None:
    """Deal at several tables, each given with its move number. If that fails, the sweep deals at each by itself."""
    retries.attempt("games.deal", turns[0][0], moves.deal, dict(turns))


@shared_task(name="games.hint")
def hint(table_id: int, seat: int, move_number: int) -> None:
    hints.send_hint(table_id, seat, move_number)


@shared_task(name="games.review")
def review() -> None:
    reviews.review_next_game()


@shared_task(name="games.review_when_idle")
def review_when_idle() -> None:
    idle_reviews.review_next_game()


@shared_task(name="games.time_out", base=RowTask)
def time_out(table_id: int, move_number: int, call_roll: bool = True) -> None:
    try:
        with suppress(moves.StaleMove):
            moves.time_out(table_id, move_number, call_roll)
    except clocks.UptimeUnknown:
        queue_task("games.time_out", table_id, move_number, call_roll, countdown=outages.HEARTBEAT_SECONDS / 4)


@shared_task(name="games.resume", base=RowTask)
def resume(table_id: int, after_long_outage: bool = False) -> None:
    moves.resume_after_outage(table_id, after_long_outage)


@shared_task(name="games.show_ratings")
def show_ratings(club_id: int, table_id: int) -> None:
    process_pending(Club.objects.get(pk=club_id))
    saving.rebroadcast(table_id)


@shared_task(name="games.sync_tables", base=RowTask)
def sync_tables(match_id: int) -> None:
    match_tables.sync_tables(match_id)


@shared_task(name="games.open_tables")
def open_first_tables(*match_ids: int) -> None:
    """Open tables in bulk for matches that have none, as after a draw. Each match that is left gets its own task."""
    retries.attempt("games.open_tables", match_ids[0], match_tables.open_first_tables, match_ids)
    queue_each("games.sync_tables", sorted(_unopened_matches().intersection(match_ids)))


@shared_task(name="games.mark_playing")
def mark_playing(*match_ids: int) -> None:
    dealt = _dealt_but_not_marked().filter(match__in=match_ids).values_list("club", "match", "attempt")
    attempts: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for club_id, match_id, attempt in dealt:
        assert attempt is not None
        attempts[club_id][match_id] = attempt
    retries.run_each("games.mark_playing", attempts, lambda pk: online_matches.mark_playing(Club(pk=pk), attempts[pk]))


@shared_task(name="duplicate.advance", base=RowTask)
def advance_duplicate(deal_set_id: int, has_changed: bool = False) -> None:
    progress.advance(deal_set_id, has_changed)


@shared_task(name="duplicate.coach", base=RowTask)
def play_deal_as_coach(deal_id: int) -> None:
    coach.play_deal(deal_id)


@shared_task(name="games.sweep")
def sweep() -> None:
    """Queue time-outs for deadlines that are about to pass, and redo whatever a lost task or a restart left undone."""
    now = timezone.now()
    late = open_tables().filter(due_at__lt=now - OVERDUE).values_list("pk", "move_number")
    if overdue := retries.filter_due("games.take_turn", late):
        queue_each("games.take_turn", overdue)
        logger.info("The sweep queued overdue bot turns or deals again: %s.", len(overdue))

    if outage := outages.recent_outage():
        timed = open_tables().filter(turn_seconds__range=(1, HOUR - 1), changed_at__lt=outage.ended_at)
        was_long = outage.length > visits.LONG_BREAK
        stopped = timed if was_long else timed.exclude(deadline=None)
        queue_each("games.resume", [(table_id, was_long) for table_id in stopped.values_list("pk", flat=True)])

    near = open_tables().filter(deadline__lt=now + timedelta(seconds=settings.SWEEP_SECONDS + 1))
    deadlines = {(pk, move): at for pk, move, at in near.values_list("pk", "move_number", "deadline") if at}
    for turn in retries.filter_due("games.time_out", deadlines):
        queue_task("games.time_out", *turn, countdown=max(0, (deadlines[turn] - now).total_seconds()))

    _sync_matches()
    queue_each("duplicate.advance", progress.sets_to_advance().values_list("pk", flat=True))

    # A table whose clock is running is not abandoned: the clock will move it on.
    idle = open_tables().filter(match=None, deal_set=None, deadline=None, changed_at__lt=now - ABANDONED)
    retries.run_each("games.close_abandoned", idle.values_list("pk", flat=True), _close_abandoned)
    former_members.unseat_former_members()
    reminders.notify_held_games()
    reminders.notify_slow_turns()
    reviews.sweep()
    jack_counts.count_ended_games()
    idle_reviews.sweep()


def _unopened_matches() -> set[int]:
    """Return the ids of the matches that are due and have no table."""
    has_table = Exists(open_tables().filter(match=OuterRef("pk"), attempt=OuterRef("attempt")))
    return set(online_matches.due_matches().filter(~has_table).values_list("pk", flat=True))


def _sync_matches() -> None:
    """Queue a task for each match whose tables, or whose place in the queue for a table, are out of date."""
    wanted = Q(match__online=True, match__state__in=Match.OPEN, match__attempt=F("attempt"))
    out_of_sync = open_tables().exclude(match=None).filter(~wanted | Q(state=Table.State.SCORING))
    unopened = _unopened_matches()
    marked = list(Match.objects.exclude(queued_at=None).order_by("queued_at").values_list("pk", flat=True))
    if in_queue := [pk for pk in marked if pk in unopened]:
        logger.warning("Matches are waiting for a table: all %s are in use (ALLFOURS_MAX_TABLES).", settings.MAX_TABLES)
    leaving_queue = [*in_queue[: capacity.count_free_tables()], *sorted(set(marked) - unopened)]
    queue_each("games.sync_tables", dict.fromkeys([*out_of_sync.values_list("match", flat=True), *leaving_queue]))
    if new := retries.filter_due("games.sync_tables", sorted(unopened.difference(marked))):
        queue_task("games.open_tables", *new)
    if not_marked := set(_dealt_but_not_marked().values_list("match", flat=True)):
        queue_task("games.mark_playing", *not_marked)


def _dealt_but_not_marked() -> QuerySet[Table]:
    """Return the tables at which cards have been dealt, although their match is not yet marked as playing."""
    return open_tables().filter(match__state=Match.State.READY, match__attempt=F("attempt"), move_number__gt=0)


def _close_abandoned(table_id: int) -> None:
    with lock_table(table_id) as state:
        if state.table.changed_at < timezone.now() - ABANDONED:
            saving.close_table(state, f"Nobody played for {ABANDONED.days} days, so the table closed.")
    if state.table.club_id:
        broadcast_change(state.table.club_id)
