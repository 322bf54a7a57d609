"""Promotion and relegation between divisions."""

from collections.abc import Collection, Sequence
from itertools import pairwise


def zones(sizes: Sequence[int], movers: int) -> list[tuple[int, int]]:
    """Return (promoted, relegated) counts for each division. At most half of a division moves in each direction."""
    swaps = [min(movers, upper // 2, lower // 2) for upper, lower in pairwise(sizes)]
    return list(zip([0, *swaps], [*swaps, 0], strict=True))


def next_levels(orders: Sequence[Sequence[int]], movers: int, leaving: Collection[int] = ()) -> dict[int, int]:
    """Return the index of each staying entry's next division. `orders` has each division's entries, best first.

    An entry that is leaving fills a relegation place, which saves the entry above it.
    """
    levels: dict[int, int] = {}
    for level, (order, (up, down)) in enumerate(zip(orders, zones(list(map(len, orders)), movers), strict=True)):
        staying = [entry for entry in order if entry not in leaving]
        for place, entry in enumerate(staying):
            levels[entry] = level - 1 if place < up else level + 1 if place >= len(order) - down else level
    return levels
