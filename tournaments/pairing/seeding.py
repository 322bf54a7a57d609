"""Putting entries in order for a draw."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


def merge_seeds(by_hand: Mapping[int, T], others: Sequence[T]) -> list[T]:
    """Each entry seeded by hand takes its own place, or the nearest above it; the others fill the gaps in order."""
    seeds, rest = deque(sorted(by_hand)), deque(others)
    order: list[T] = []
    while seeds or rest:
        due = seeds and (not rest or seeds[0] <= len(order) + 1)
        order.append(by_hand[seeds.popleft()] if due else rest.popleft())
    return order


def bracket_order(size: int) -> list[int]:
    """Seeds down a bracket whose size is a power of two, so that the best meet as late as possible."""
    order = [1]
    while len(order) < size:
        total = 2 * len(order) + 1
        order = [seed for top in order for seed in (top, total - top)]
    return order
