"""The end of every change to a table: save it, tell its sockets, and queue what comes next."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from core.after_commit import broadcast, queue_task
from games.models import Move, Table
from games.play import clocks, frames, pacing
from games.play.narration import EventLine
from games.play.table_state import TableState, lock_table
from tournaments.models.compiled import Part


def save_table(state: TableState, happened: Sequence[EventLine] = (), along: Move | Part | None = None) -> None:
    """The caller is inside `locked` or `change`. Nothing goes out until the write is committed.

    A wait that has begun goes on. Deadlines get no task of their own, as most are never reached: the sweep finds them.
    """
    table, pause = state.table, pacing.next_step_delay(state)
    scheduling = pause is not None and (pause == 0 or table.due_at is None)
    if scheduling or pause is None:
        table.due_at = None if pause is None else timezone.now() + timedelta(seconds=pause)
    table.deadline = clocks.next_deadline(state, pacing.animation_seconds(state))
    table.revision += 1
    if table.state == Table.State.CLOSED:
        table.origin = ""
    state.store(along)
    broadcast(frames.table_group(table.pk), dict(frames.build_broadcast(state, happened)))
    if scheduling:
        queue_task("games.take_turn", table.pk, table.move_number, countdown=pause or 0)


def rebroadcast(table_id: int) -> None:
    """Send a table's sockets a new frame, after a change that was made without its lock."""
    with lock_table(table_id) as state:
        save_table(state)


def close_table(state: TableState, note: str) -> None:
    """A game that is still in play ends here, unrated."""
    state.table.state, state.table.closing_note = Table.State.CLOSED, note
    save_table(state)
