"""What one seat, or a spectator, may know."""

from dataclasses import dataclass

from engine.actions import Action
from engine.awards import Award
from engine.cards import Card, Suit
from engine.hand import Bid, Phase, Play, SeatCall, Trick
from engine.rules import Rules


@dataclass(frozen=True, slots=True, kw_only=True)
class View:
    """Built up field by field from what is allowed, so that a new secret in `Hand` cannot leak.

    A finished hand and its count stay in view until the next deal.
    """

    rules: Rules
    #: None for a spectator.
    seat: int | None
    scores: tuple[int, ...]
    winner: int | None
    #: Who deals this hand, or the one that is due.
    dealer: int
    to_act: int | None = None

    # The seat's own.
    cards: tuple[Card, ...] = ()
    discards: tuple[Card, ...] = ()
    legal: tuple[Action, ...] = ()

    # Known to all.
    phase: Phase = "over"
    #: Who dealt the hand in view. None before the first deal.
    dealt_by: int | None = None
    hand_sizes: tuple[int, ...]
    turned: tuple[Card, ...] = ()
    calls: tuple[SeatCall, ...] = ()
    bid: Bid | None = None
    trumps: Suit | None = None
    trick: tuple[Play, ...] = ()
    tricks: tuple[Trick, ...] = ()
    #: Who took High, Low, Jack, Game and Don. None until the hand has been played out.
    taken: tuple[Award, ...] | None = None
    #: What this hand has added to the scores, in order.
    awards: tuple[Award, ...] = ()

    def legal_actions(self) -> tuple[Action, ...]:
        """Empty unless it is this seat's turn."""
        return self.legal
