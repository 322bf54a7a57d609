"""Adds awards to a score in the order that the rules count them, for live games and the scorepad alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from engine.cards import Card
from engine.rules import Rules

AwardKind: TypeAlias = Literal[
    "kick", "gift", "peg", "penalty", "high", "low", "jack", "hang-jack", "counter", "game", "don", "set"
]

# These score during the hand, so they come before the count and stay in the order in which they happened.
_IMMEDIATE = ("kick", "gift", "peg", "penalty")
_AT_THE_COUNT = {"high": 1, "low": 2, "jack": 3, "hang-jack": 3, "counter": 3, "game": 4, "don": 5}
_COUNT_ORDER = dict.fromkeys(_IMMEDIATE, 0) | _AT_THE_COUNT


@dataclass(frozen=True, slots=True)
class Award:
    """An award gives points to one side. The kind `set` is the penalty for a failed bid, so it is negative."""

    kind: AwardKind
    side: int
    points: int = 1
    #: The seat that earned the award and the card that it was for, if they are known.
    seat: int | None = None
    card: Card | None = None
    #: Every card that scored in a pegged trick, the most valuable first.
    cards: tuple[Card, ...] = ()


class Contract(NamedTuple):
    """A contract names the side that won an auction and the points that the side must make."""

    side: int
    points: int


class Tally(NamedTuple):
    scores: tuple[int, ...]
    winner: int | None
    #: The awards that were added, in order. Awards forfeited by a failed bid, or counted after the win, are left out.
    added: tuple[Award, ...]


def add_awards(rules: Rules, scores: Sequence[int], awards: Iterable[Award], contract: Contract | None = None) -> Tally:
    """Add awards to the scores one at a time, in counting order, and stop as soon as a side reaches the target.

    With a `contract`, the caller passes every award of the hand, because the bid is settled before anything else.
    Awards of the kind `counter` stay in the order given, so the caller lists them from the highest card down.
    """
    totals, sides = list(validate_scores(rules, scores)), range(rules.sides)
    due = sorted([_validate_award(award, sides) for award in awards], key=lambda award: _COUNT_ORDER[award.kind])
    if contract is not None:
        due = _settle_bid(rules, due, contract)
    target = rules.winning_score
    for counted, award in enumerate(due, 1):
        totals[award.side] += award.points
        if totals[award.side] >= target:
            return Tally(tuple(totals), award.side, tuple(due[:counted]))
    return Tally(tuple(totals), None, tuple(due))


def validate_scores(rules: Rules, scores: Sequence[int]) -> tuple[int, ...]:
    """Return the scores as a tuple, or raise ValueError unless an unfinished game could have them."""
    if not isinstance(scores, Sequence) or len(scores) != rules.sides:
        raise ValueError(f"scores: give one for each of the {rules.sides} sides")
    for score in scores:
        if type(score) is not int:
            raise ValueError(f"scores: {score!r} is not a whole number")
        if score >= rules.target and not rules.hands:
            raise ValueError(f"scores: {score} has already reached the target of {rules.target}")
        if score < 0 and rules.trumps_by != "auction":
            raise ValueError("scores: only a lost bid can take a score below nil")
    return tuple(scores)


def _validate_award(award: Award, sides: range) -> Award:
    if award.kind not in _COUNT_ORDER:
        raise ValueError(f"awards: {award.kind!r} is not one of {', '.join(_COUNT_ORDER)}")
    if award.side not in sides:
        raise ValueError(f"awards: there is no side {award.side!r}")
    if type(award.points) is not int or award.points < 1:
        raise ValueError(f"awards: {award.points!r} is not a whole number of 1 or more")
    return award


def _settle_bid(rules: Rules, awards: list[Award], contract: Contract) -> list[Award]:
    """Put the bidder's awards first. If they fall short of the bid, replace them with a `set` that subtracts it."""
    if contract.side not in range(rules.sides) or contract.points < 1:
        raise ValueError("contract: give a side and a bid of 1 or more")
    made = [award for award in awards if award.side == contract.side]
    if sum(award.points for award in made) < contract.points:
        made = [Award("set", contract.side, -contract.points)]
    return made + [award for award in awards if award.side != contract.side]
