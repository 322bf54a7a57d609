"""Works out and commits the moves of all this process's sockets, a batch at a time."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.db import connection

from core.sockets import threads
from core.sockets.batching import Batcher
from games.play import saving, snapshots
from games.play.table_state import TableState


class MoveRequest(NamedTuple):
    snapshot: bytes
    #: Works out the change from the snapshot's state, or returns None if the change needs the table's lock.
    prepare: Callable[[TableState], saving.PendingChange | None]


def write_batch(requests: Sequence[MoveRequest]) -> list[bool]:
    """Return whether each request was saved. One that was not must be tried again under its table's lock."""
    changes = [request.prepare(snapshots.unpack(request.snapshot)) for request in requests]
    prepared = [change for change in changes if change]
    outcomes = iter(saving.commit_changes(prepared) if prepared else ())
    return [change is not None and next(outcomes) for change in changes]


#: On a quiet site a move is written at once. On a busy site it waits up to this interval, to share a commit.
#: A commit costs the web process less on SQLite, so there is less to gain by waiting.
_INTERVAL = 0.055 if connection.vendor == "postgresql" else 0.015
batcher = Batcher(write_batch, threads.WRITER, _INTERVAL, enough=6)
