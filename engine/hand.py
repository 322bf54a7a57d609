"""The state of one deal, secrets included. Only a `View` of it should leave the server."""

from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Literal, NamedTuple, TypeAlias

from engine.actions import Action
from engine.awards import Award
from engine.cards import Card, Suit

#: The question before the seat that is to act.
Phase: TypeAlias = Literal["stand-or-beg", "take-or-leave", "give-or-run", "discard", "bid", "play", "over"]


class SeatCall(NamedTuple):
    """Anything said aloud: a stand, a beg, a bid, a pass and so on."""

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


@dataclass(slots=True, unsafe_hash=True)
class Hand:
    """Each step changes a copy of its own. Once a hand is part of a `Game`, nothing changes it."""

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
    turned: tuple[Card, ...] = ()
    trumps: Suit | None = None
    bid: Bid | None = None
    discards: tuple[Play, ...] = ()
    trick: tuple[Play, ...] = ()
    tricks: tuple[Trick, ...] = ()
    #: Who took High, Low, Jack, Game and Don, once the last trick is played.
    taken: tuple[Award, ...] | None = None
    #: Everything added to the score in this hand so far.
    awards: tuple[Award, ...] = ()

    def copy(self) -> "Hand":
        return Hand(*_values(self))

    def hold(self, seat: int, cards: tuple[Card, ...]) -> None:
        held = list(self.held)
        held[seat] = cards
        self.held = tuple(held)

    def give_up(self, seat: int, card: Card) -> None:
        cards = self.held[seat]
        place = cards.index(card)
        self.hold(seat, cards[:place] + cards[place + 1 :])


_values = attrgetter(*(field.name for field in fields(Hand)))
