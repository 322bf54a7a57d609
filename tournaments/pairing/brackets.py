"""Knockout brackets as plans: matches whose sides say where their entries will come from."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from tournaments.pairing.seeding import bracket_order


class Slot(NamedTuple):
    source: Literal["seed", "winner", "loser"]
    #: A seed, or the index in the plan of an earlier match. A seed beyond the last entry is a bye.
    number: int


@dataclass(frozen=True, slots=True)
class Planned:
    round: int
    label: str
    slots: tuple[Slot, ...]


def knockout(entries: int) -> list[Planned]:
    size = 1 << (entries - 1).bit_length()
    slots = [Slot("seed", seed) for seed in bracket_order(size)]
    plan: list[Planned] = []
    for round_number in range(1, size.bit_length()):
        first, label = len(plan), _round_name(round_number, len(slots))
        plan += [Planned(round_number, label, pair) for pair in zip(slots[::2], slots[1::2], strict=True)]
        slots = [Slot("winner", index) for index in range(first, len(plan))]
    return plan


def _round_name(number: int, entries_left: int) -> str:
    return {2: "Final", 4: "Semi-final", 8: "Quarter-final"}.get(entries_left, f"Round {number}")
