"""The end of every change to a table: save it, tell its sockets, and queue what comes next."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

import engine
from games import frames, pacing
from games.models import Table
from games.sitting import Sitting
from tournaments.realtime.after_commit import publish, queue


def save(sitting: Sitting, events: Sequence[engine.Event] = (), *, keep_deadline: bool = False) -> None:
    """The caller holds the table's lock. Nothing goes out until its transaction commits."""
    table, pause = sitting.table, pacing.pause(sitting)
    rescheduling = not (keep_deadline and pause and table.due_at)
    if rescheduling:
        table.due_at = None if pause is None else timezone.now() + timedelta(seconds=pause)
    table.revision += 1
    table.save()
    publish(frames.group_of(table.pk), dict(frames.broadcast(sitting, events)))
    if rescheduling and pause is not None:
        queue("games.take_turn", table.pk, table.move_number, countdown=pause)


def close(sitting: Sitting, note: str) -> None:
    """A game that is still in play ends here, unrated."""
    sitting.table.state, sitting.table.closing_note = Table.State.CLOSED, note
    save(sitting)
