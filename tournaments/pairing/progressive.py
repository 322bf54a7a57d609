"""Seating for a progressive night, at which the winners move up a table after each round.

Table 1 is the head table. Its winners stay, and its losers go to the last table. At every other table the losers stay.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from tournaments.pairing.plans import Seating
from tournaments.pairing.table_rounds import TableShape, choose_resting

FIXED_SIDES = TableShape(2, 1)


def seat_round(
    entries: Sequence[int], last_round: Sequence[Seating], earlier: Sequence[Seating], shape: TableShape
) -> list[Seating]:
    """Return a round's tables from the head table down, and then a table of one for each entry that sits out.

    `entries` is in standings order. `last_round` has the last round's full tables from the head table down, each with
    its winners first, and `earlier` has the tables of all the rounds so far.
    """
    moved, present = _move(last_round), set(entries)
    unseated = present.difference(moved)
    newcomers = [entry for entry in entries if entry in unseated]
    ladder = [*(entry for entry in moved if entry in present), *newcomers]
    resting = choose_resting(ladder, earlier, shape)
    # Those who come in take the seats of those who sit out or have left, so that nobody else's move is disturbed.
    coming_in, playing = iter([entry for entry in newcomers if entry not in resting]), present.difference(resting)
    seats = [entry if entry in playing else next(coming_in, None) for entry in moved]
    order = [entry for entry in chain(seats, coming_in) if entry is not None]
    partnered = Counter(frozenset(side) for table in earlier for side in table)
    tables = [_split(order[start : start + shape.seats], partnered) for start in range(0, len(order), shape.seats)]
    return [*tables, *([[entry]] for entry in resting)]


def _move(tables: Sequence[Seating]) -> list[int]:
    """Return everyone in the order of their next seats. At each table, the side that stays comes first."""
    if not tables:
        return []
    winners, losers = [table[0] for table in tables], [table[1] for table in tables]
    staying, arriving = [winners[0], *losers[1:]], [*winners[1:], losers[0]]
    return [entry for sides in zip(staying, arriving, strict=True) for side in sides for entry in side]


def _split(seated: Sequence[int], partnered: Mapping[frozenset[int], int]) -> Seating:
    """Divide a table into sides. Four players take the partners that they have had least, splitting the old pairs."""
    if len(seated) == 2:
        return [[entry] for entry in seated]
    first, second, third, fourth = seated
    choices = (
        [[first, third], [second, fourth]],
        [[first, fourth], [second, third]],
        [[first, second], [third, fourth]],
    )
    return min(choices, key=lambda sides: max(partnered.get(frozenset(side), 0) for side in sides))
