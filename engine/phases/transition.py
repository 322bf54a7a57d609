"""The mutable working copy of a game, which exists while one deal or action is applied."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from engine.actions import Action
from engine.awards import Award, Contract, add_awards
from engine.cards import Suit
from engine.events import Called, Event, GameWon, HandEnded, Scored, TrumpsMade
from engine.hand import Hand, Phase, SeatCall
from engine.rules import Rules

# These values are few and immutable, and finding one again is several times quicker than making it.
_seat_call, _called, _trumps_made, _hand_ended = cache(SeatCall), cache(Called), cache(TrumpsMade), cache(HandEnded)


@dataclass(slots=True)
class Transition:
    """The phase modules change a transition in place, and `Game` then freezes it into the next game."""

    rules: Rules
    hand: Hand
    scores: tuple[int, ...]
    dealer: int
    carried: int
    winner: int | None = None
    events: list[Event] = field(default_factory=list)

    @property
    def eldest(self) -> int:
        return self.rules.after(self.hand.dealer)

    def ask(self, seat: int, phase: Phase) -> None:
        self.hand.turn, self.hand.phase = seat, phase

    def record_call(self, action: Action) -> None:
        seat = self.hand.turn
        self.hand.calls += (_seat_call(seat, action),)
        self.events.append(_called(seat, action))

    def make_trumps(self, suit: Suit) -> None:
        self.hand.trumps = suit
        self.events.append(_trumps_made(suit))

    def score(self, awards: Iterable[Award], contract: Contract | None = None) -> None:
        """Add awards to the scores. If they win the game, `winner` is set and the caller must not continue the hand."""
        self.scores, self.winner, added = add_awards(self.rules, self.scores, awards, contract)
        self.hand.awards += added
        self.events += map(Scored, added)
        if self.winner is not None:
            self.hand.phase = "over"
            self.events.append(GameWon(self.winner, self.scores))

    def end_hand(self, how: Literal["counted", "passed-out", "pack-ran-out"], next_dealer: int) -> None:
        self.hand.phase = "over"
        self.dealer = next_dealer
        self.events.append(_hand_ended(how, next_dealer))
