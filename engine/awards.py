"""Adding points to a score. Nothing here needs cards, so it serves a scorepad as well as a game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from engine.cards import Card
from engine.rules import Rules

AwardKind: TypeAlias = Literal[
    "kick", "gift", "peg", "penalty", "high", "low", "jack", "hang-jack", "game", "don", "set"
]

# Kicks, gifts and pegs fall during the hand, before the count, in the order that they happened.
_COUNT_ORDER = {
    "kick": 0,
    "gift": 0,
    "peg": 0,
    "penalty": 0,
    "high": 1,
    "low": 2,
    "jack": 3,
    "hang-jack": 3,
    "game": 4,
    "don": 5,
}


@dataclass(frozen=True, slots=True)
class Award:
    """Points for one side. A `set` is a lost bid, and its points are negative."""

    kind: AwardKind
    side: int
    points: int = 1
    #: Who earned it and with what, where that is known.
    seat: int | None = None
    card: Card | None = None
    #: Every card that scored in a pegged trick, the most valuable first.
    cards: tuple[Card, ...] = ()


class Contract(NamedTuple):
    """The side that won an auction, and the points that it must make."""

    side: int
    points: int


class Tally(NamedTuple):
    scores: tuple[int, ...]
    winner: int | None
    #: What was added, in order. An award lost with a bid, or due after the game was won, is not here.
    added: tuple[Award, ...]


def add_awards(rules: Rules, scores: Sequence[int], awards: Iterable[Award], contract: Contract | None = None) -> Tally:
    """Count awards, given in any order, one at a time until a side reaches the target.

    With a contract, the awards must be those of the whole hand: the bidder is settled first.
    """
    totals = list(validate_scores(rules, scores))
    due = sorted((_checked(rules, award) for award in awards), key=lambda award: _COUNT_ORDER[award.kind])
    if contract is not None:
        due = _bidder_first(rules, due, contract)
    for counted, award in enumerate(due, 1):
        totals[award.side] += award.points
        if totals[award.side] >= rules.target:
            return Tally(tuple(totals), award.side, tuple(due[:counted]))
    return Tally(tuple(totals), None, tuple(due))


def validate_scores(rules: Rules, scores: Sequence[int]) -> tuple[int, ...]:
    """The scores of a game still to be won. Raises ValueError for any others."""
    if not isinstance(scores, Sequence) or len(scores) != rules.sides:
        raise ValueError(f"scores: give one for each of the {rules.sides} sides")
    for score in scores:
        if type(score) is not int:
            raise ValueError(f"scores: {score!r} is not a whole number")
        if score >= rules.target:
            raise ValueError(f"scores: {score} has already reached the target of {rules.target}")
        if score < 0 and rules.trumps_by != "auction":
            raise ValueError("scores: only a lost bid can take a score below nil")
    return tuple(scores)


def _checked(rules: Rules, award: Award) -> Award:
    if award.kind not in _COUNT_ORDER:
        raise ValueError(f"awards: {award.kind!r} is not one of {', '.join(_COUNT_ORDER)}")
    if award.side not in range(rules.sides):
        raise ValueError(f"awards: there is no side {award.side!r}")
    if type(award.points) is not int or award.points < 1:
        raise ValueError(f"awards: {award.points!r} is not a whole number of 1 or more")
    return award


def _bidder_first(rules: Rules, awards: list[Award], contract: Contract) -> list[Award]:
    if contract.side not in range(rules.sides) or contract.points < 1:
        raise ValueError("contract: give a side and a bid of 1 or more")
    made = [award for award in awards if award.side == contract.side]
    if sum(award.points for award in made) < contract.points:
        made = [Award("set", contract.side, -contract.points)]
    return made + [award for award in awards if award.side != contract.side]
