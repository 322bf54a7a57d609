"""Sorts decisions into the kinds by which a player's accuracy is broken down."""

from typing import NamedTuple

from engine.actions import PLAY
from engine.seat_view import View

#: The kinds of decision, each with its name for players. Stored figures use the keys, so a key must never change.
KINDS = {
    "begging": "Standing or begging",
    "giving": "Giving or running the cards",
    "taking": "Taking the turned card",
    "bidding": "Bidding",
    "discarding": "Discarding",
    "pitching": "Making trumps",
    "jack": "Guarding the Jack",
    "leading": "Leading",
    "following": "Following",
}
_KIND_OF_PHASE = {
    "stand-or-beg": "begging",
    "give-or-run": "giving",
    "take-or-leave": "taking",
    "bid": "bidding",
    "name-trumps": "pitching",
    "discard": "discarding",
}


class Decision(NamedTuple):
    """A decision is a turn at which the rules allowed more than one action."""

    #: `hand` counts from 1, and `step` is the number of actions before the decision in that hand.
    hand: int
    step: int
    seat: int
    kind: str
    #: The chance of winning that the player's choice gave up against the coach's. It is measured with noise, so it can
    #: be negative. Raising such a cost to zero would overstate every total.
    cost: float


def classify(view: View) -> str:
    """Return the kind of decision that a seat faces. It depends on the position, and not on what the seat chooses."""
    if view.phase != "play":
        return _KIND_OF_PHASE[view.phase]
    if view.trumps is None:
        return "pitching"
    if view.rules.scoring == "all-fours" and PLAY[f"J{view.trumps}"] in view.legal:
        return "jack"
    return "following" if view.trick else "leading"
