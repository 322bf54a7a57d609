"""The arithmetic of a prize table. It uses whole numbers only, and no minor unit is ever lost or invented."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

from core.errors import Invalid

#: A percentage is held in hundredths, so this is 100%.
WHOLE = 10_000
MAX_PRIZES, MAX_PLACE = 100, 16
#: The `Award.ranking` that goes by the final standings, and the `Award.level` of a season's cup.
STANDINGS, CUP = "place", 0


class Portion(NamedTuple):
    """An amount in minor units, or a percentage in hundredths."""

    value: int = 0
    is_percentage: bool = False

    @property
    def percent(self) -> Decimal:
        return (Decimal(self.value) / 100).normalize()


class Award(NamedTuple):
    """What a prize is for: a place in the standings, or in another ranking such as "most-hang-jacks"."""

    ranking: str = STANDINGS
    place: int = 1
    #: In a season, the division's level or `CUP`.
    level: int | None = None


class Split(NamedTuple):
    """Where a pot goes. `received` + `added` + `short` always equals `kept` + the prizes + `left`."""

    received: int
    added: int
    kept: int
    prizes: dict[Award, int]
    #: What the prizes do not use, and what fixed prizes need beyond the pot.
    left: int
    short: int

    @property
    def pot(self) -> int:
        return self.received - self.kept + self.added


@dataclass(frozen=True)
class PrizeTable:
    prizes: Mapping[Award, Portion] = field(default_factory=dict)
    #: What the club keeps of the money received, and what it or a sponsor adds.
    kept: Portion = field(default_factory=Portion)
    added: int = 0

    def __post_init__(self) -> None:
        if len(self.prizes) > MAX_PRIZES:
            raise Invalid(f"A prize table has up to {MAX_PRIZES} prizes.", "prizes")
        total = Portion(sum(portion.value for portion in self.prizes.values() if portion.is_percentage), True)
        if total.value > WHOLE:
            raise Invalid(f"The prizes add up to {total.percent:f}%. They can share at most 100%.", "prizes")

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "PrizeTable":
        prizes = {Award(**row["award"]): Portion(**row["portion"]) for row in values.get("prizes", ())}
        return cls(prizes, Portion(**values.get("kept", {})), values.get("added", 0))

    def as_dict(self) -> dict[str, Any]:
        prizes = [{"award": award._asdict(), "portion": portion._asdict()} for award, portion in self.prizes.items()]
        return {"prizes": prizes, "kept": self.kept._asdict(), "added": self.added}

    def split(self, received: int) -> Split:
        """Take out what the club keeps, pay the fixed prizes, and share the rest by the percentages."""
        kept = received * self.kept.value // WHOLE if self.kept.is_percentage else min(received, self.kept.value)
        amounts = {award: portion.value for award, portion in self.prizes.items() if not portion.is_percentage}
        rest = received - kept + self.added - sum(amounts.values())
        weights = {award: portion.value for award, portion in self.prizes.items() if portion.is_percentage}
        *shares, left = apportion(max(rest, 0), [*weights.values(), WHOLE - sum(weights.values())])
        amounts |= zip(weights, shares, strict=True)
        return Split(received, self.added, kept, {award: amounts[award] for award in self.prizes}, left, max(-rest, 0))


def apportion(total: int, weights: Sequence[int]) -> list[int]:
    """Share `total` by the weights. Odd units go to the largest remainders and, among equals, to the earliest."""
    whole = sum(weights)
    shares = [total * weight // whole for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda index: -(total * weights[index] % whole))
    for index in by_remainder[: total - sum(shares)]:
        shares[index] += 1
    return shares


def share_among_ties(places: Sequence[int], prizes: Mapping[int, int]) -> list[int]:
    """Return what each finisher wins, given their places in order and the prize for each place.

    Finishers who are level pool the prizes of all the places that they fill, and share them equally.
    """
    won: list[int] = []
    for _, tied in groupby(places):
        count = len(list(tied))
        pooled = sum(prize for place, prize in prizes.items() if len(won) < place <= len(won) + count)
        won += apportion(pooled, [1] * count)
    return won
