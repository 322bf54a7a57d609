"""Computer players. A bot is given a seat's view and nothing else, so it cannot cheat."""

import random
import time
from collections.abc import Callable

from engine.bots.base import Bot
from engine.bots.club import ClubBot
from engine.bots.easy import EasyBot
from engine.bots.strong import StrongBot

__all__ = ["LEVELS", "Bot", "create"]

_BOTS: dict[str, type[Bot]] = {"easy": EasyBot, "club": ClubBot, "strong": StrongBot}
LEVELS = tuple(_BOTS)


def create(
    level: str, seed: int | None = None, seconds: float = 0.05, clock: Callable[[], float] = time.perf_counter
) -> Bot:
    """Create a bot that spends at most `seconds` on a decision, as timed by `clock`. `seed` makes it repeatable."""
    if level not in LEVELS:
        raise ValueError(f"level: {level!r} is not one of {', '.join(LEVELS)}")
    if not seconds > 0:
        raise ValueError(f"seconds: {seconds!r} is not a number of seconds above 0")
    return _BOTS[level](random.Random(seed), seconds, clock)
