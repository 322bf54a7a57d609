"""The shape of a lesson: its deals, the moves that it hopes for, and what it says at each of them.

The learner has seat 0. Moves are written as the engine's actions with commas between, and a bare card means playing it.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import engine
from engine.cards import HEIGHT, Card

LEARNER = 0


def _actions(text: str) -> list[str]:
    return [f"play {move}" if move in engine.PACK else move for move in text.split(", ") if move]


@dataclass(frozen=True)
class Step:
    """A step is one decision of the learner's, with the tip that suggests it and the bots' moves that follow."""

    move: str
    tip: str
    then: str = ""

    @property
    def actions(self) -> list[str]:
        return _actions(self.move)


@dataclass(frozen=True, kw_only=True)
class SetHand:
    title: str
    #: The first six cards of each seat.
    held: tuple[str, ...]
    #: The top of the pack after the deal, starting with any card that is turned up.
    stock: str = ""
    #: The bots' moves before the learner's first.
    opening: str = ""
    steps: tuple[Step, ...]
    #: What the hand teaches. It is shown at the count, so it must be true however the hand was played.
    rule: str
    #: This is shown with the rule only if the learner followed every tip.
    result: str

    @cached_property
    def script(self) -> list[tuple[str, Step | None]]:
        """Every action of the hand in order, each with its step if it is the learner's."""
        script: list[tuple[str, Step | None]] = [(action, None) for action in _actions(self.opening)]
        for step in self.steps:
            script += [(action, step) for action in step.actions]
            script += [(action, None) for action in _actions(step.then)]
        return script

    def deck(self, dealer: int) -> list[Card]:
        from_eldest = self.held[dealer + 1 :] + self.held[: dealer + 1]
        top = [*chain.from_iterable(zip(*map(str.split, from_eldest), strict=True)), *self.stock.split()]
        return top + sorted((card for card in engine.PACK if card not in top), key=HEIGHT.__getitem__)


@dataclass(frozen=True, kw_only=True)
class Lesson:
    preset: str
    #: This tells a newcomer which of the lessons to choose.
    summary: str
    first_dealer: int
    hands: tuple[SetHand, ...]

    @property
    def title(self) -> str:
        return engine.PRESETS[self.preset].title

    @property
    def rules(self) -> engine.Rules:
        """The preset's rules, except that the game lasts for all the lesson's hands, whatever the score."""
        return engine.preset(self.preset, hands=len(self.hands))

    def dealer(self, index: int) -> int:
        return (self.first_dealer + index) % self.rules.players
