"""Counters are the cards that score for whoever wins them. `Rules` lists them in tables of ranks and points."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TypeAlias

from engine.cards import JOKERS, Card
from engine.ranking import Ranking

#: A table holds sorted pairs of a rank and its points, which keeps `Rules` hashable.
PointsTable: TypeAlias = tuple[tuple[str, int], ...]

#: In a table of trumps, this stands for the off card. Each Joker stands for itself.
OFF = "off"


def table_key(ranking: Ranking, card: Card) -> str:
    """Return the name under which a table of counters lists a card."""
    return OFF if card == ranking.off_card else card if card in JOKERS else card[0]


@lru_cache(maxsize=256)
def value_cards(ranking: Ranking, in_trumps: PointsTable, in_plain_suits: PointsTable) -> Mapping[Card, int]:
    """Return each counter and its points: the trumps from the highest down, and then the other cards."""
    plain = [card for card in reversed(ranking.sort(ranking.suit)) if not ranking.is_trump(card)]
    return {
        card: points
        for cards, table in ((ranking.trump_cards[::-1], dict(in_trumps)), (plain, dict(in_plain_suits)))
        for card in cards
        if (points := table.get(table_key(ranking, card)))
    }


def validate_table(name: str, table: object, keys: tuple[str, ...]) -> PointsTable:
    """Return a mapping of ranks to points as a table, or raise ValueError naming the field."""
    if table is None:
        return ()
    if isinstance(table, Mapping):
        table = tuple(table.items())
    if not isinstance(table, tuple) or not all(isinstance(pair, tuple) and len(pair) == 2 for pair in table):
        raise ValueError(f"{name}: give ranks and their points, such as {{'J': 1}}")
    for rank, points in table:
        if rank not in keys:
            raise ValueError(f"{name}: {rank!r} is not one of the ranks {' '.join(keys)}")
        if type(points) is not int or points < 0:
            raise ValueError(f"{name}: {points!r} is not a whole number of points")
    return tuple(sorted((rank, points) for rank, points in dict(table).items() if points))
