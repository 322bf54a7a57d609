"""The simulated players of `accuracy.py`. Each plays soundly, except that it falls into one habit at its own rate."""

import random
from collections.abc import Callable
from typing import NamedTuple

import engine
from engine.actions import BEG, GIVE, PASS, RUN, STAND, Action
from engine.bots.club import ClubBot
from engine.bots.estimates import capture_value
from engine.bots.search.candidates import candidate_actions
from engine.cards import HEIGHT

#: A habit returns its choice, or None where it does not apply.
Habit = Callable[[engine.View, random.Random], Action | None]

RATES = (0.1, 0.35, 0.65, 1.0)


def random_cards(view: engine.View, rng: random.Random) -> Action | None:
    return rng.choice(view.legal) if view.phase == "play" and view.trumps else None


def random_calls(view: engine.View, rng: random.Random) -> Action | None:
    return rng.choice(view.legal[:2]) if view.phase not in ("play", "discard") else None


def timid_calls(view: engine.View, rng: random.Random) -> Action | None:
    return next((call for call in (BEG, RUN, PASS) if call in view.legal), None)


def bold_calls(view: engine.View, rng: random.Random) -> Action | None:
    if view.phase == "bid":
        return next((bid for bid in view.legal if bid != PASS and bid.points <= 2), None)
    return next((call for call in (STAND, GIVE) if call in view.legal), None)


def loose_prizes(view: engine.View, rng: random.Random) -> Action | None:
    """Lead the most valuable card, such as the Jack or a Ten."""
    if view.phase != "play" or view.trick or not view.trumps:
        return None
    return max(view.legal, key=lambda play: capture_value(view.rules, play.card, view.trumps))


def highest_card(view: engine.View, rng: random.Random) -> Action | None:
    return max(view.legal, key=lambda play: _power(view, play)) if view.phase == "play" and view.trumps else None


def lowest_card(view: engine.View, rng: random.Random) -> Action | None:
    return min(view.legal, key=lambda play: _power(view, play)) if view.phase == "play" and view.trumps else None


def eager_trumps(view: engine.View, rng: random.Random) -> Action | None:
    """Play the lowest trump whenever the rules allow it."""
    trumps = [play for play in view.legal if view.phase == "play" and play.card[1] == view.trumps]
    return min(trumps, key=lambda play: HEIGHT[play.card], default=None)


def _power(view: engine.View, play: Action) -> tuple[bool, int]:
    return play.card[1] == view.trumps, HEIGHT[play.card]


HABITS = (random_cards, random_calls, timid_calls, bold_calls, loose_prizes, highest_card, lowest_card, eager_trumps)


class ErringPlayer(NamedTuple):
    habit: Habit
    rate: float
    #: Whether its sound play is the rules of thumb that the coach expects of people, and not the `club` bot's.
    like_the_coach: bool

    def __str__(self) -> str:
        return f"{self.habit.__name__} at {self.rate:.0%}, else as {'the coach' if self.like_the_coach else 'club'}"

    def choose(self, view: engine.View, rng: random.Random) -> Action:
        if rng.random() < self.rate and (action := self.habit(view, rng)):
            return action
        return candidate_actions(view)[0] if self.like_the_coach and view.trumps else ClubBot(rng, 1).choose(view)


PLAYERS = [
    ErringPlayer(habit, rate, like_the_coach=(row + column) % 2 == 0)
    for row, habit in enumerate(HABITS)
    for column, rate in enumerate(RATES)
]
