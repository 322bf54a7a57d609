"""Who goes up and who goes down."""

from collections.abc import Collection, Sequence
from itertools import pairwise


def zones(sizes: Sequence[int], movers: int) -> list[tuple[int, int]]:
    """How many go up from each division, and how many down. Never more than half of a division moves either way."""
    swaps = [min(movers, upper // 2, lower // 2) for upper, lower in pairwise(sizes)]
    return list(zip([0, *swaps], [*swaps, 0], strict=True))


def next_levels(orders: Sequence[Sequence[int]], movers: int, leaving: Collection[int] = ()) -> dict[int, int]:
    """Each staying entry's next division, as an index. `orders` has each division's entries, the best first.

    An entry that is leaving fills a relegation place, and so reprieves the one above it.
    """
    levels: dict[int, int] = {}
    for level, (order, (up, down)) in enumerate(zip(orders, zones(list(map(len, orders)), movers), strict=True)):
        staying = [entry for entry in order if entry not in leaving]
        for place, entry in enumerate(staying):
            levels[entry] = level - 1 if place < up else level + 1 if place >= len(order) - down else level
    return levels
