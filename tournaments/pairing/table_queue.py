"""Assigning a hall's free tables to the matches that are waiting for one."""

from collections.abc import Collection, Sequence
from typing import NamedTuple


class Block(NamedTuple):
    """The consecutive tables at which one match is played. Only a team match has more than one."""

    first: int
    size: int = 1

    def __str__(self) -> str:
        return f"{'table' if self.size == 1 else 'tables'} {self.numbers}"

    @property
    def tables(self) -> range:
        return range(self.first, self.first + self.size)

    @property
    def numbers(self) -> str:
        """The block's table numbers as they are shown: "5", or "5–8"."""
        return str(self.first) if self.size == 1 else f"{self.first}–{self.tables[-1]}"

    def table_for(self, board: int) -> int:
        """Return the hall's number for a match's own table, counted from 1. In too small a block, they double up."""
        return self.first + (board - 1) % self.size


class WaitingMatch(NamedTuple):
    match: int
    entries: frozenset[int]
    #: The only table that the match can use, if one of its entries is pinned to a table.
    pinned_to: int | None = None
    #: The table at which the match was being played, if it was interrupted.
    was_at: int | None = None


def assign_tables(
    queue: Sequence[WaitingMatch], free: Collection[int], busy: Collection[int], kept: Collection[int]
) -> dict[int, int]:
    """Return a table number for each match that can be called now, by match id.

    `free` has the free tables, `busy` the entries that cannot be called, and `kept` the tables that have an entry
    pinned to them.

    An interrupted match goes first, to its old table if that is free, and its entries play nothing else meanwhile. A
    pinned match goes next, since it can use only one table. Other matches take a kept table only when no other is free.
    """
    tables, playing, called = sorted(free, key=lambda table: (table in kept, table)), set(busy), {}
    for waiting in sorted(queue, key=lambda match: (match.was_at is None, match.pinned_to is None)):
        table = waiting.pinned_to or (waiting.was_at if waiting.was_at in tables else next(iter(tables), None))
        if table in tables and table is not None and playing.isdisjoint(waiting.entries):
            tables.remove(table)
            called[waiting.match] = table
        if waiting.match in called or waiting.was_at:
            playing |= waiting.entries
    return called
