"""Seating for individuals: three-handed tables, or a drive with a new partner each round."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from tournaments.pairing.plans import Seating


class TableShape(NamedTuple):
    sides: int
    side_size: int

    @property
    def seats(self) -> int:
        return self.sides * self.side_size


THREE_HANDED = TableShape(3, 1)
DRIVE = TableShape(2, 2)

#: A repeated partner is worse than any number of repeated opponents at one table.
_PARTNER_COST = 1000
_SWAPS_A_PLAYER = 600
_MOST_SWAPS = 40_000


def seat_round(
    players: Sequence[int], earlier: Sequence[Seating], shape: TableShape, rng: random.Random
) -> list[Seating]:
    """Return a round's tables, given the players in standings order and the tables of all earlier rounds.

    Each player who sits out is listed as a table of one.
    """
    resting = choose_resting(players, earlier, shape)
    order = [player for player in players if player not in resting]
    if earlier:
        _reduce_repeats(order, Counter(meeting for table in earlier for meeting in _meetings(table)), shape, rng)
    tables = [_table_at(order, start, shape) for start in range(0, len(order), shape.seats)]
    return [*tables, *([[player]] for player in resting)]


def choose_resting(players: Sequence[int], earlier: Sequence[Seating], shape: TableShape) -> list[int]:
    """Return the spare players who must sit out. They are those who have played most, lowest placed first."""
    played = Counter(player for table in earlier if len(table) > 1 for side in table for player in side)
    from_the_bottom = players[::-1]
    return sorted(from_the_bottom, key=lambda player: -played[player])[: len(players) % shape.seats]


def _reduce_repeats(
    order: list[int], history: Counter[tuple[bool, int, int]], shape: TableShape, rng: random.Random
) -> None:
    """Reorder the players so that few meet again. Try a limited number of random swaps, undoing any that is worse."""

    def cost(start: int) -> int:
        meetings = _meetings(_table_at(order, start, shape))
        return sum(history[meeting] ** 2 * (_PARTNER_COST if meeting[0] else 1) for meeting in meetings)

    rng.shuffle(order)
    costs = {start: cost(start) for start in range(0, len(order), shape.seats)}
    total = sum(costs.values())
    for _ in range(min(_MOST_SWAPS, _SWAPS_A_PLAYER * len(order))):
        if total == 0:
            return
        one, other = rng.sample(range(len(order)), 2)
        order[one], order[other] = order[other], order[one]
        changed = {start: cost(start) for start in {one - one % shape.seats, other - other % shape.seats}}
        gain = sum(costs[start] - now for start, now in changed.items())
        if gain >= 0:
            costs |= changed
            total -= gain
        else:
            order[one], order[other] = order[other], order[one]


def _table_at(order: Sequence[int], start: int, shape: TableShape) -> Seating:
    return [order[seat : seat + shape.side_size] for seat in range(start, start + shape.seats, shape.side_size)]


def _meetings(table: Seating) -> Iterator[tuple[bool, int, int]]:
    """Yield (are partners, player, player) for every two players at a table."""
    seated = sorted((player, side) for side, players in enumerate(table) for player in players)
    for (one, one_side), (other, other_side) in combinations(seated, 2):
        yield one_side == other_side, one, other
