"""The state of one deal, including its hidden cards. Only a `View` of a hand should leave the server."""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Literal, NamedTuple, TypeAlias

from engine.actions import Action
from engine.awards import Award
from engine.cards import Card, Suit

#: The decision that the seat to act must make.
Phase: TypeAlias = Literal[
    "stand-or-beg", "take-or-leave", "give-or-run", "discard", "bid", "name-trumps", "play", "over"
]


class SeatCall(NamedTuple):
    """A call is an action that a seat says aloud, such as a stand, a beg, a bid or a pass."""

    seat: int
    action: Action


class Bid(NamedTuple):
    seat: int
    points: int


class Play(NamedTuple):
    seat: int
    card: Card


class Trick(NamedTuple):
    plays: tuple[Play, ...]
    winner: int


class Draw(NamedTuple):
    """This is all that everyone sees of a draw."""

    #: The seat that took the trumps left in the stock.
    robber: int
    #: By seat, how many trumps were kept from the deal, and how many cards were held after the draw.
    kept: tuple[int, ...]
    held: tuple[int, ...]


@dataclass(slots=True, unsafe_hash=True)
class Hand:
    """A hand is mutable only for speed. A `Transition` changes its own copy, and never a hand that is in a `Game`."""

    dealer: int
    deck: tuple[Card, ...]
    #: Each seat's cards, in pack order.
    held: tuple[tuple[Card, ...], ...]
    stock: tuple[Card, ...]
    phase: Phase
    #: The seat to act, unless the hand is over.
    turn: int
    actions: tuple[Action, ...] = ()
    calls: tuple[SeatCall, ...] = ()
    #: The cards that the dealer has turned up (kicked), in order.
    turned: tuple[Card, ...] = ()
    trumps: Suit | None = None
    bid: Bid | None = None
    discards: tuple[Play, ...] = ()
    trick: tuple[Play, ...] = ()
    tricks: tuple[Trick, ...] = ()
    #: Who took each award that is counted at the end. It is None until the last trick has been played.
    taken: tuple[Award, ...] | None = None
    #: The awards that this hand has added to the scores so far.
    awards: tuple[Award, ...] = ()
    draw: Draw | None = None
    #: By seat, the cards that were put aside in the draw and not taken back.
    put_aside: tuple[tuple[Card, ...], ...] = ()
    #: The seats that have been passed over for having no trump, in the order in which that was shown.
    out: tuple[int, ...] = ()

    def copy(self) -> "Hand":
        return Hand(*_field_values(self))

    def set_cards(self, seat: int, cards: tuple[Card, ...]) -> None:
        held = list(self.held)
        held[seat] = cards
        self.held = tuple(held)

    def remove_card(self, seat: int, card: Card) -> None:
        cards = self.held[seat]
        index = cards.index(card)
        self.set_cards(seat, cards[:index] + cards[index + 1 :])


_field_values = attrgetter(*(field.name for field in fields(Hand)))
