"""Ordering entries for a draw."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import TypeVar

from rustworkx import PyGraph, max_weight_matching

T = TypeVar("T")


def merge_seeds(by_hand: Mapping[int, T], others: Sequence[T]) -> list[T]:
    """Return the entries in seed order. Those in `by_hand` keep their seeds, and `others` fill the gaps in order.

    If there are too few others to fill a gap, the seeds below it move up.
    """
    seeds, rest = deque(sorted(by_hand)), deque(others)
    order: list[T] = []
    while seeds or rest:
        due = seeds and (not rest or seeds[0] <= len(order) + 1)
        order.append(by_hand[seeds.popleft()] if due else rest.popleft())
    return order


def bracket_order(size: int) -> list[int]:
    """Return the seeds from top to bottom of a bracket of 2^n lines, so that the best meet as late as possible."""
    order = [1]
    while len(order) < size:
        total = 2 * len(order) + 1
        order = [seed for top in order for seed in (top, total - top)]
    return order


def bracket_size(entries: int) -> int:
    return 1 << (entries - 1).bit_length()


def snake(entries: Sequence[T], groups: int) -> list[list[T]]:
    """Deal entries, best first, back and forth across the groups, so that the groups are of even strength."""
    dealt: list[list[T]] = [[] for _ in range(groups)]
    for index, entry in enumerate(entries):
        lap, place = divmod(index, groups)
        dealt[groups - 1 - place if lap % 2 else place].append(entry)
    return dealt


def deal_groups(entries: Sequence[int], groups: int, by_hand: Mapping[int, int]) -> list[list[int]]:
    """Return groups in seed order. Entries in `by_hand` go to that group, counted from 1, and the rest even them up.

    With nobody placed by hand, this is the same as `snake`.
    """
    dealt = [[entry for entry in entries if by_hand.get(entry) == number] for number in range(1, groups + 1)]
    rest, lap = deque(entry for entry in entries if entry not in by_hand), 0
    while rest:
        for group in dealt[:: -1 if lap % 2 else 1]:
            if rest and len(group) == lap:
                group.append(rest.popleft())
        lap += 1
    seeds = {entry: seed for seed, entry in enumerate(entries)}
    return [sorted(group, key=seeds.__getitem__) for group in dealt]


def seed_qualifiers(places: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Order (group, place) qualifiers for a knockout: higher places first, and entries of one group kept apart."""
    size = bracket_size(len(places))
    line = {seed: index for index, seed in enumerate(bracket_order(size))}
    seeded: list[tuple[int, int]] = []
    for place in sorted({place for _, place in places}):
        groups = [group for group, other in places if other == place]
        graph: PyGraph[None, int] = PyGraph()
        graph.add_nodes_from([None] * 2 * len(groups))
        for index, group in enumerate(groups):
            mates = [line[seed] for seed, (other, _) in enumerate(seeded, 1) if other == group]
            for offset in range(len(groups)):
                # Two lines of a bracket meet in the round given by the highest bit in which they differ.
                rounds = [(line[len(seeded) + 1 + offset] ^ mate).bit_length() for mate in mates]
                earliness = sum(16 ** (size.bit_length() - number) for number in rounds)
                graph.add_edge(index, len(groups) + offset, -(earliness * size**2 + abs(index - offset)))
        taken = sorted((max(pair), min(pair)) for pair in best_pairs(graph))
        seeded += [(groups[index], place) for _, index in taken]
    return seeded


def best_pairs(graph: "PyGraph[None, int]") -> set[tuple[int, int]]:
    """Pair as many nodes as possible, choosing the pairs with the greatest total weight. Weights may be negative."""
    lift = 1 - min(graph.edges(), default=0)
    return max_weight_matching(graph, max_cardinality=True, weight_fn=lift.__add__)
