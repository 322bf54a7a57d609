"""Two choices, head to head."""

import random
from collections.abc import Callable
from statistics import fmean

from engine.actions import Action
from engine.bots.search.lookahead import HandOutcome
from engine.bots.search.race import ChoiceRace, Gap
from engine.seat_view import View

#: A gap is real if it is this many standard errors wide, which chance manages about once in 700 tries,
_STANDARD_ERRORS = 3
#: and costs this much of the game. Below that, it may only reflect how the search supposes that people play.
SMALLEST_COST = 0.015
#: A standard error from fewer deals than this is itself too uncertain.
_FEWEST_DEALS = 60


class Comparison:
    """It deals afresh: the deals that picked a favourite would flatter it."""

    def __init__(self, view: View, better: Action, other: Action, chance: random.Random) -> None:
        assert view.seat is not None
        self.view, self.better, self.other, self.side = view, better, other, view.rules.side_of(view.seat)
        self._race = ChoiceRace(view, [better, other], chance)

    def run(self, effort: float, pause: Callable[[], object]) -> None:
        self._race.run(effort, pause, dropping=False)

    @property
    def gap(self) -> Gap:
        return self._race.gap(self.better, self.other)

    @property
    def is_clear(self) -> bool:
        mean, error = self.gap
        return self._race.deals >= _FEWEST_DEALS and mean >= max(SMALLEST_COST, _STANDARD_ERRORS * error)

    def chances(self, side: int) -> tuple[float, float]:
        return self.averages(lambda ending: ending.chances[side])

    def averages(self, measure: Callable[[HandOutcome], float]) -> tuple[float, float]:
        """After the better choice, and after the other."""
        endings = self._race.endings
        return fmean(map(measure, endings[self.better])), fmean(map(measure, endings[self.other]))
