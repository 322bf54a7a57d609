import random
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

from engine.actions import Action, IllegalAction
from engine.seat_view import View


class Bot(ABC):
    def __init__(self, rng: random.Random, seconds: float, clock: Callable[[], float] = time.perf_counter) -> None:
        self.rng, self.seconds, self.clock = rng, seconds, clock

    def choose(self, view: View) -> Action:
        if view.seat is None or not view.legal:
            raise IllegalAction("It is not this seat's turn.")
        return view.legal[0] if len(view.legal) == 1 else self.decide(view, view.seat)

    @abstractmethod
    def decide(self, view: View, seat: int) -> Action:
        """Choose between two or more legal actions."""
