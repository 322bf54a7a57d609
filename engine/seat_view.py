"""The part of a game that one seat, or a spectator, may know."""

from dataclasses import dataclass

from engine.actions import Action
from engine.awards import Award
from engine.cards import Card, Suit
from engine.hand import Bid, Phase, Play, SeatCall, Trick
from engine.rules import Rules


@dataclass(frozen=True, slots=True, kw_only=True)
class View:
    """`Game.view` copies in only the fields named here, so a secret field that is added to `Hand` cannot leak.

    A finished hand and its count stay in the view until the next deal.
    """

    rules: Rules
    #: The seat that the view is for, or None for a spectator.
    seat: int | None
    scores: tuple[int, ...]
    winner: int | None
    #: The seat that dealt the hand in play or, between hands, the seat that deals next.
    dealer: int
    to_act: int | None = None

    # Only this seat knows these fields.
    cards: tuple[Card, ...] = ()
    discards: tuple[Card, ...] = ()
    legal: tuple[Action, ...] = ()

    # Everyone knows the remaining fields.
    phase: Phase = "over"
    #: In a game of a set number of hands, how many have been finished. In a game to a target it is 0.
    hands_played: int = 0
    #: The seat that dealt the hand that the view shows, even after it ends. It is None before the first deal.
    dealt_by: int | None = None
    hand_sizes: tuple[int, ...]
    turned: tuple[Card, ...] = ()
    calls: tuple[SeatCall, ...] = ()
    bid: Bid | None = None
    trumps: Suit | None = None
    trick: tuple[Play, ...] = ()
    tricks: tuple[Trick, ...] = ()
    #: Who took High, Low, Jack, Game and Don. It is None until the hand has been played out.
    taken: tuple[Award, ...] | None = None
    #: The awards that this hand has added to the scores, in order.
    awards: tuple[Award, ...] = ()

    def legal_actions(self) -> tuple[Action, ...]:
        """Return the actions open to this seat, which has none unless it is to act."""
        return self.legal

    @property
    def plays_by_trick(self) -> tuple[tuple[Play, ...], ...]:
        """Return the plays of each finished trick, and then the plays of the trick in progress."""
        return (*(trick.plays for trick in self.tricks), self.trick)
