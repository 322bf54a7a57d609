"""Writes the line-ups of imported results, which are more than half of an import's rows."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias

from django.db import connection, connections, transaction

from tournaments.models import Appearance
from tournaments.models.bulk import insert_rows

#: Each row is a side's id and a player's id.
_Rows: TypeAlias = list[tuple[int, int | None]]
LineUpWriter: TypeAlias = Callable[[_Rows], None]


def write_line_ups(rows: _Rows) -> None:
    insert_rows(Appearance, ("side", "player"), rows, binary=True)


@contextmanager
def staged_line_up_writer(batches: int) -> Iterator[LineUpWriter]:
    """Yield a writer for staged results, whose line-ups nobody reads until the block has ended.

    PostgreSQL takes as long over the line-ups' foreign keys as over all the rest of a batch. So there each batch's
    line-ups are written after its commit, on a second connection, while the caller goes on to the next batch.
    """
    if connection.vendor != "postgresql" or connection.in_atomic_block or batches < 2:
        yield write_line_ups
        return

    with ThreadPoolExecutor(max_workers=1) as thread:
        writing = thread.submit(lambda: None)

        def hand_over(rows: _Rows) -> None:
            nonlocal writing
            writing.result()
            writing = thread.submit(write_line_ups, rows)

        try:
            yield lambda rows: transaction.on_commit(partial(hand_over, rows))
            writing.result()
        finally:
            thread.submit(connections.close_all)
