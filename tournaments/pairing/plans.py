"""A draw before it is saved: matches whose slots say where their entries will come from."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias


class Slot(NamedTuple):
    #: Where the entry comes from. `Side.Source` explains each value.
    source: Literal["seed", "winner", "loser", "first-loser", "again"]
    #: A seed, or the index in the plan of an earlier match.
    number: int
    #: For "first-loser" and "again", a side's position in the earlier match. In a drive, the partner's seed.
    other: int | None = None


#: A bye. No entry has seed 0, and any seed beyond the last entry is a bye too.
NOBODY = Slot("seed", 0)


class PlannedMatch(NamedTuple):
    round: int
    label: str
    slots: tuple[Slot, ...]
    bracket: str = "main"


#: The sides at one table, each a list of one entry, or of two in a drive. A side on its own has a bye.
Seating: TypeAlias = Sequence[Sequence[int]]


def plan_round(number: int, tables: Iterable[Seating]) -> list[PlannedMatch]:
    """Return the plan of a round whose entries, given by seed, are all known."""
    plan = []
    for table in tables:
        slots = tuple(Slot("seed", *side) for side in table)
        plan.append(PlannedMatch(number, f"Round {number}", slots if len(slots) > 1 else (*slots, NOBODY)))
    return plan
