"""Giving a hall's free tables to the matches that are waiting for one."""

from collections.abc import Collection, Sequence
from typing import NamedTuple


class Waiting(NamedTuple):
    match: int
    entries: frozenset[int]
    #: The only table that it can be played at, if one of its entries is pinned.
    pinned_to: int | None = None


def assign(
    queue: Sequence[Waiting], free: Collection[int], busy: Collection[int], kept: Collection[int]
) -> dict[int, int]:
    """Each called match's table. `busy` entries are at a table already, and `kept` tables have someone pinned to them.

    A pinned match goes first, since it has only the one table. Others take a kept table only when there is no other.
    """
    tables, playing, called = sorted(free, key=lambda table: (table in kept, table)), set(busy), {}
    for waiting in sorted(queue, key=lambda each: each.pinned_to is None):
        table = waiting.pinned_to or next(iter(tables), None)
        if table in tables and table is not None and playing.isdisjoint(waiting.entries):
            tables.remove(table)
            playing |= waiting.entries
            called[waiting.match] = table
    return called
