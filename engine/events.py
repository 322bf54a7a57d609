"""Events describe what a deal or an action caused, so that a page can animate and explain it.

Every event is public: none holds a card that a spectator may not know.
"""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Literal

from engine.actions import Action
from engine.awards import Award
from engine.cards import Card, Suit


@dataclass(frozen=True, slots=True)
class Event:
    kind: ClassVar[str]

    def as_dict(self) -> dict[str, Any]:
        names: tuple[str, ...] = self.__match_args__
        return {"kind": self.kind} | {name: getattr(self, name) for name in names}


@dataclass(frozen=True, slots=True)
class Dealt(Event):
    """Cards were dealt, to start a hand or because the dealer ran the cards."""

    kind = "dealt"
    dealer: int
    cards_each: int
    run: bool = False


@dataclass(frozen=True, slots=True)
class Kicked(Event):
    kind = "kicked"
    dealer: int
    card: Card


@dataclass(frozen=True, slots=True)
class Called(Event):
    kind = "called"
    seat: int
    action: Action


@dataclass(frozen=True, slots=True)
class TrumpsMade(Event):
    kind = "trumps-made"
    suit: Suit


@dataclass(frozen=True, slots=True)
class Drew(Event):
    """The draw was made. By seat, `kept` counts the trumps kept from the deal, and `held` the cards held now."""

    kind = "drew"
    robber: int
    kept: tuple[int, ...]
    held: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Discarded(Event):
    """A seat discarded. `card` is None unless the discard was face up."""

    kind = "discarded"
    seat: int
    card: Card | None = None


@dataclass(frozen=True, slots=True)
class PassedOver(Event):
    """A seat's turn came and it had no trump, so it plays no more in this hand."""

    kind = "passed-over"
    seat: int


@dataclass(frozen=True, slots=True)
class Played(Event):
    kind = "played"
    seat: int
    card: Card


@dataclass(frozen=True, slots=True)
class TrickWon(Event):
    kind = "trick-won"
    seat: int
    card: Card


@dataclass(frozen=True, slots=True)
class Scored(Event):
    kind = "scored"
    award: Award

    def as_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "award": asdict(self.award)}


@dataclass(frozen=True, slots=True)
class Carried(Event):
    """Nobody won the muck, so the next hand's is worth `points` more than usual."""

    kind = "carried"
    points: int


@dataclass(frozen=True, slots=True)
class HandEnded(Event):
    """A hand ended, and the game goes on."""

    kind = "hand-ended"
    how: Literal["counted", "passed-out", "pack-ran-out"]
    next_dealer: int


@dataclass(frozen=True, slots=True)
class GameWon(Event):
    kind = "game-won"
    side: int
    scores: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class GameDrawn(Event):
    """A game of a set number of hands ended with the lead shared."""

    kind = "game-drawn"
    scores: tuple[int, ...]
