"""A draw before it is saved: matches whose sides say where their entries will come from."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias


class Slot(NamedTuple):
    #: "first-loser" and "again" hang on one side of the earlier match; `Side.Source` explains them.
    source: Literal["seed", "winner", "loser", "first-loser", "again"]
    #: A seed, or the index in the plan of an earlier match.
    number: int
    #: For "first-loser" and "again", that side's position. For a seed in a drive, the partner's seed.
    other: int | None = None


#: No entry has this seed, and so it is a bye, as is any seed beyond the last entry.
NOBODY = Slot("seed", 0)


class PlannedMatch(NamedTuple):
    round: int
    label: str
    slots: tuple[Slot, ...]
    bracket: str = "main"


#: One table of a round: its sides, each of one entry, or of two in a drive. A lone side sits the round out.
Seating: TypeAlias = Sequence[Sequence[int]]


def plan_round(number: int, tables: Iterable[Seating]) -> list[PlannedMatch]:
    """A round whose entries, given by seed, are all known."""
    plan = []
    for table in tables:
        slots = tuple(Slot("seed", *side) for side in table)
        plan.append(PlannedMatch(number, f"Round {number}", slots if len(slots) > 1 else (*slots, NOBODY)))
    return plan
