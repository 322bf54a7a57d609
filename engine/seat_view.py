"""The part of a game that one seat, or a spectator, may know."""

from typing import NamedTuple

from engine.actions import Action
from engine.awards import Award
from engine.cards import Card, Suit
from engine.hand import Bid, Draw, Phase, Play, SeatCall, Trick
from engine.ranking import Ranking
from engine.rules import Rules


class View(NamedTuple):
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
    #: The cards that this seat put aside in the draw.
    put_aside: tuple[Card, ...] = ()
    legal: tuple[Action, ...] = ()

    # Everyone knows the remaining fields.
    phase: Phase = "over"
    #: In a game of a set number of hands, how many have been finished. In a game to a target it is 0.
    hands_played: int = 0
    #: The points carried to the muck of the hand in play or, between hands, of the next.
    carried: int = 0
    #: The seat that dealt the hand that the view shows, even after it ends. It is None before the first deal.
    dealt_by: int | None = None
    hand_sizes: tuple[int, ...] = ()
    turned: tuple[Card, ...] = ()
    calls: tuple[SeatCall, ...] = ()
    bid: Bid | None = None
    trumps: Suit | None = None
    draw: Draw | None = None
    #: The discards that were made face up, after a draw.
    shown_discards: tuple[Play, ...] = ()
    #: The seats that have been passed over for having no trump.
    out: tuple[int, ...] = ()
    trick: tuple[Play, ...] = ()
    tricks: tuple[Trick, ...] = ()
    #: Who took each award that is counted at the end. It is None until the hand has been played out.
    taken: tuple[Award, ...] | None = None
    #: The awards that this hand has added to the scores, in order.
    awards: tuple[Award, ...] = ()

    def legal_actions(self) -> tuple[Action, ...]:
        """Return the actions open to this seat, which has none unless it is to act."""
        return self.legal

    @property
    def ranking(self) -> Ranking:
        return self.rules.ranking(self.trumps)

    @property
    def to_discard(self) -> int:
        """Return how many discards this seat has still to make, whether or not it is its turn."""
        return max(0, len(self.cards) - self.rules.cards_kept) if self.phase == "discard" else 0

    @property
    def plays_by_trick(self) -> tuple[tuple[Play, ...], ...]:
        """Return the plays of each finished trick, and then the plays of the trick in progress."""
        return (*(trick.plays for trick in self.tricks), self.trick)
