"""The end of every change to a table: save it, tell its sockets, and queue what comes next."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from games import clocks, frames, pacing
from games.models import Move, Table
from games.narration import Line
from games.sitting import Sitting, locked
from tournaments.models.compiled import Part
from tournaments.realtime.after_commit import publish, queue


def save(sitting: Sitting, happened: Sequence[Line] = (), along: Move | Part | None = None) -> None:
    """The caller is inside `locked` or `change`. Nothing goes out until the write is committed.

    A wait that has begun goes on. Deadlines get no task of their own, as most are never reached: the sweep finds them.
    """
    table, pause = sitting.table, pacing.pause(sitting)
    scheduling = pause is not None and (pause == 0 or table.due_at is None)
    if scheduling or pause is None:
        table.due_at = None if pause is None else timezone.now() + timedelta(seconds=pause)
    table.deadline = clocks.deadline(sitting, pacing.showing(sitting))
    table.revision += 1
    if table.state == Table.State.CLOSED:
        table.origin = ""
    sitting.store(along)
    publish(frames.group_of(table.pk), dict(frames.broadcast(sitting, happened)))
    if scheduling:
        queue("games.take_turn", table.pk, table.move_number, countdown=pause or 0)


def show_again(table_id: int) -> None:
    """Send a table's sockets a new frame, after a change that was made without its lock."""
    with locked(table_id) as sitting:
        save(sitting)


def close(sitting: Sitting, note: str) -> None:
    """A game that is still in play ends here, unrated."""
    sitting.table.state, sitting.table.closing_note = Table.State.CLOSED, note
    save(sitting)
