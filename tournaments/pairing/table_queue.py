"""Assigning a hall's free tables to the matches that are waiting for one."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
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


def join_into_blocks(tables: Iterable[int]) -> list[Block]:
    """Return table numbers as runs of consecutive tables, so that 1, 2, 3 and 7 become 1–3 and 7."""
    runs = groupby(enumerate(sorted(tables)), key=lambda numbered: numbered[1] - numbered[0])
    return [Block(run[0][1], len(run)) for run in (list(run) for _, run in runs)]


class WaitingMatch(NamedTuple):
    match: int
    entries: frozenset[int]
    #: A table that the match must have, if one of its entries is pinned to a table.
    pinned_to: int | None = None
    #: The first table at which the match was being played, if it was interrupted.
    was_at: int | None = None


class EventQueue(NamedTuple):
    waiting: Sequence[WaitingMatch]
    #: How many tables each of the event's matches takes.
    size: int = 1
    #: How many tables the event's matches have now.
    in_use: int = 0


@dataclass(frozen=True, kw_only=True)
class RoomState:
    tables: int
    #: The tables that have a match, and the entries in those matches.
    taken: Collection[int] = ()
    playing: Collection[int] = ()
    #: The entries whose last score is not settled. They must stay free, in case their match resumes.
    unsettled: Collection[int] = ()
    #: The tables that have an entry pinned to them.
    kept: Collection[int] = ()
    #: For an entry, the entries of the room's other events that have one of its players.
    overlaps: Mapping[int, Collection[int]] = field(default_factory=dict)

    def with_overlaps(self, entries: Iterable[int]) -> set[int]:
        """Return these entries, and all that cannot play at the same time as them."""
        return {each for entry in entries for each in (entry, *self.overlaps.get(entry, ()))}


def assign_tables(queues: Sequence[EventQueue], room: RoomState) -> dict[int, Block]:
    """Return a block of tables for each match that can be called now, by match id.

    An interrupted match goes first, to its old tables if they are free, and its entries play nothing else meanwhile.
    Within an event, a pinned match goes next, since it has least choice.

    Between events, the one that has the fewest tables goes next, and then the one that is first in `queues`, which
    should be the one that has waited longest. If an event has no table and cannot be given one, the players and tables
    that its next match needs are kept for it as they come free. Otherwise single tables would never add up to a block.
    """
    seating, in_use = _Seating(room), [queue.in_use for queue in queues]
    ordered = [sorted(queue.waiting, key=lambda row: (row.was_at is None, row.pinned_to is None)) for queue in queues]
    for event, queue in enumerate(queues):
        in_use[event] += queue.size * sum(seating.resume(row, queue.size) for row in ordered[event] if row.was_at)
    # A match that cannot be called now cannot be called later in this pass, so each queue is read only once.
    turns = {event: iter([row for row in rows if not row.was_at]) for event, rows in enumerate(ordered)}
    while turns:
        event = min(turns, key=in_use.__getitem__)
        rest, size = turns.pop(event), queues[event].size
        if any(seating.call(row, size) for row in rest):
            turns[event] = rest
            in_use[event] += size
        elif not (in_use[event] or seating.called):
            seating.reserve(ordered[event], size)
    return seating.called


class _Seating:
    """The tables and entries that are still free during one pass of `assign_tables`."""

    def __init__(self, room: RoomState) -> None:
        self.room, self.free = room, set(range(1, room.tables + 1)) - set(room.taken)
        self.stuck = room.with_overlaps(room.unsettled)
        self.busy = room.with_overlaps(room.playing) | self.stuck
        self.called: dict[int, Block] = {}
        self._untried: dict[int, deque[Block]] = {}

    def call(self, waiting: WaitingMatch, size: int) -> bool:
        block = self._free_block(waiting, size) if self.busy.isdisjoint(waiting.entries) else None
        if block:
            self.called[waiting.match] = block
            self.free.difference_update(block.tables)
            self.busy |= self.room.with_overlaps(waiting.entries)
        return block is not None

    def resume(self, waiting: WaitingMatch, size: int) -> bool:
        is_called, entries = self.call(waiting, size), self.room.with_overlaps(waiting.entries)
        self.busy |= entries
        if not self.stuck.isdisjoint(waiting.entries):
            self.stuck |= entries
        return is_called

    def reserve(self, queue: Sequence[WaitingMatch], size: int) -> None:
        """Keep the next match's players for it and, once they are all free, the block that is nearest to being free."""
        waiting = next((row for row in queue if self.stuck.isdisjoint(row.entries)), None)
        if waiting is None:
            return
        blocks = self._blocks(size, waiting.pinned_to)
        if blocks and self.room.with_overlaps(waiting.entries).isdisjoint(self.room.playing):
            self.free.difference_update(max(blocks, key=lambda block: len(self.free.intersection(block.tables))).tables)
        self.busy |= self.room.with_overlaps(waiting.entries)

    def _free_block(self, waiting: WaitingMatch, size: int) -> Block | None:
        old = [Block(waiting.was_at, size)] if waiting.was_at else []
        if waiting.pinned_to:
            choices = [
                block for block in (*old, *self._blocks(size, waiting.pinned_to)) if waiting.pinned_to in block.tables
            ]
            return next(filter(self._is_free, choices), None)
        if size not in self._untried:
            self._untried[size] = deque(self._blocks(size))
        untried = self._untried[size]
        while untried and not self._is_free(untried[0]):
            untried.popleft()
        return next(filter(self._is_free, old), untried[0] if untried else None)

    def _is_free(self, block: Block) -> bool:
        return self.free.issuperset(block.tables)

    def _blocks(self, size: int, including: int | None = None) -> list[Block]:
        """Return the room's blocks, best first: 1–4 and 5–8 before 2–5, which wastes tables, and kept tables last."""
        firsts = range(max(1, including - size + 1), including + 1) if including else range(1, self.room.tables + 1)
        blocks = [Block(first, size) for first in firsts if first + size - 1 <= self.room.tables]
        kept = self.room.kept
        return sorted(blocks, key=lambda block: ((block.first - 1) % size > 0, any(n in kept for n in block.tables)))
