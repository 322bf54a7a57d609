"""Compares two choices head to head, and decides whether the gap between them is real."""

import random
from collections.abc import Callable
from statistics import fmean

from engine.actions import Action
from engine.bots.search.outcomes import HandOutcome
from engine.bots.search.race import ChoiceRace, Gap
from engine.seat_view import View

#: A real gap is at least this many standard errors wide. Luck alone gives such a gap about once in 700 tries.
_STANDARD_ERRORS = 3
#: A real gap is also at least this much chance of winning (0.015 is 1.5 percentage points). A smaller gap may come only
#: from errors in the search's model of how people play.
SMALLEST_COST = 0.015
#: No gap counts as real until this many deals have been played, because its standard error is unreliable before then.
_FEWEST_DEALS = 60


class Comparison:
    """A comparison plays two choices on new guessed deals.

    It does not reuse the deals on which `better` was picked, because those are biased in its favour.
    """

    def __init__(self, view: View, better: Action, other: Action, rng: random.Random) -> None:
        assert view.seat is not None
        self.view, self.better, self.other, self.side = view, better, other, view.rules.side_of(view.seat)
        self._race = ChoiceRace(view, [better, other], rng)

    def run(self, effort: float, pause: Callable[[], object] = lambda: None) -> None:
        self._race.run(effort, pause, dropping=False)

    @property
    def gap(self) -> Gap:
        return self._race.gap(self.better, self.other)

    @property
    def is_clear(self) -> bool:
        mean, error = self.gap
        return self._race.deals >= _FEWEST_DEALS and mean >= max(SMALLEST_COST, _STANDARD_ERRORS * error)

    def chances(self, side: int) -> tuple[float, float]:
        return self.averages(lambda outcome: outcome.chances[side])

    def averages(self, measure: Callable[[HandOutcome], float]) -> tuple[float, float]:
        """Return the mean of `measure` after the better choice, and its mean after the other choice."""
        outcomes = self._race.outcomes
        return fmean(map(measure, outcomes[self.better])), fmean(map(measure, outcomes[self.other]))
