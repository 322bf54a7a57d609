"""Saves a change to a table, and after the commit broadcasts it and queues the next bot move or deal.

There are two ways to save. `save_table` saves any change, under the table's lock. `prepare_change` and `commit_changes`
save the two commonest changes without the lock, many at a time: an ordinary move, and a request for the next deal.
"""

import logging
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db import DatabaseError
from django.utils import timezone

from core import service_errors
from core.after_commit import broadcast_all, queue_task
from games.models import Seat, Table
from games.play import clocks, frames, pacing, sql
from games.play.narration import EventLine
from games.play.table_state import TableState, lock_table

logger = logging.getLogger(__name__)


class PendingChange(NamedTuple):
    """A change that has been worked out in memory, and has not been saved or broadcast."""

    table: Table
    #: The new move, or the seat that has asked for the next deal.
    cause: sql.NewMove | Seat
    message: frames.TableBroadcast
    #: The seconds until a bot's move or a deal, if one must be queued.
    delay: float | None


def save_table(state: TableState, events: Sequence[EventLine] = ()) -> None:
    """Save a table and broadcast it with these events. The caller holds the table's lock."""
    save_tables([state], {state.table.pk: events})


def save_tables(states: Sequence[TableState], events: Mapping[int, Sequence[EventLine]] | None = None) -> None:
    """Do as `save_table` does for several tables at once. `events` is keyed by table id."""
    events = events or {}
    deals: list[tuple[Table, float | None]] = []
    others: list[tuple[Table, float | None]] = []
    for state in states:
        delay = _start_next_revision(state)
        is_deal_due = delay == 0 and not state.to_act
        (deals if is_deal_due else others).append((state.table, delay))
    sql.update_tables([state.table for state in states])
    _broadcast([(state.table, frames.build_broadcast(state, events.get(state.table.pk, ()))) for state in states])
    # When a round starts, many tables are ready for their first deal together, and one task deals at them all.
    if len(deals) > 1:
        queue_task("games.deal", *([table.pk, table.move_number] for table, _ in deals))
    else:
        _queue_turns(deals)
    _queue_turns(others)


def prepare_change(state: TableState, cause: sql.NewMove | Seat, events: Sequence[EventLine] = ()) -> PendingChange:
    """Finish a change to a game in play without making any query, ready for `commit_changes`."""
    delay = _start_next_revision(state)
    return PendingChange(state.table, cause, frames.build_broadcast(state, events), delay)


def commit_changes(changes: Sequence[PendingChange]) -> list[bool]:
    """Commit changes in one transaction, then broadcast them, and return whether each was saved.

    A change is not saved if its table has changed since it was read or is locked, or if the batch fails. Its maker then
    tries again under the lock. That cannot make a move twice, because a move names the move number that it follows.
    """
    first_at_table = {change.table.pk: change for change in reversed(changes)}
    try:
        saved = sql.write_changes([(change.table, change.cause) for change in first_at_table.values()])
    except DatabaseError as error:
        if service_errors.failed_service(error):
            raise
        logger.exception("A batch of %s changes failed, so each will be tried by itself.", len(changes))
        saved = set()
    committed = [change for change in first_at_table.values() if change.table.pk in saved]
    _broadcast([(change.table, change.message) for change in committed])
    _queue_turns((change.table, change.delay) for change in committed)
    return [change.table.pk in saved and change is first_at_table[change.table.pk] for change in changes]


def rebroadcast(table_id: int) -> None:
    """Send a table's sockets a new frame, after a change that was made without its lock."""
    with lock_table(table_id) as state:
        save_table(state)


def close_table(state: TableState, note: str) -> None:
    """Close a table, with a note that says why. A game that is still in play ends unrated."""
    state.table.state, state.table.closing_note = Table.State.CLOSED, note
    save_table(state)


def _start_next_revision(state: TableState) -> float | None:
    """Raise a table's revision and set its timers. Return the delay of a bot's move or deal that needs queueing.

    A delay that has already begun is not restarted. A deadline gets no task here, since most are never reached: the
    sweep queues one when it is near.
    """
    table, delay = state.table, pacing.next_step_delay(state)
    table.revision, table.changed_at = table.revision + 1, timezone.now()
    table.deadline = clocks.next_deadline(state, pacing.animation_seconds(state))
    if table.state == Table.State.CLOSED:
        table.origin = ""
    if delay and table.due_at:
        return None
    table.due_at = None if delay is None else table.changed_at + timedelta(seconds=delay)
    return delay


def _broadcast(messages: Sequence[tuple[Table, frames.TableBroadcast]]) -> None:
    if messages:
        broadcast_all([(frames.table_group(table.pk), dict(message)) for table, message in messages])


def _queue_turns(delays: Iterable[tuple[Table, float | None]]) -> None:
    for table, delay in delays:
        if delay is not None:
            queue_task("games.take_turn", table.pk, table.move_number, countdown=delay)
