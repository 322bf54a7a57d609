"""Racing a seat's choices over many deals, and dropping each as it falls clearly behind."""

import random
from collections.abc import Callable, Sequence
from math import sqrt
from typing import NamedTuple

from engine.actions import Action
from engine.bots.search.lookahead import HandOutcome, Lookahead
from engine.seat_view import View

#: Deals between looks at the standings, and the margin, in standard errors, by which a choice is dropped.
_LAP, _CLEAR = 27, 2.5
#: What a point on the board is worth beside the chance of the game. It keeps play sensible in a game as good as over.
_A_POINT = 1e-4


class Gap(NamedTuple):
    """How much better one choice did than another on the same deals, and the standard error of that."""

    mean: float
    error: float


class ChoiceRace:
    def __init__(self, view: View, actions: Sequence[Action], chance: random.Random) -> None:
        assert view.to_act is not None
        self._lookahead, self._side = Lookahead(view, chance), view.rules.side_of(view.to_act)
        self._cost = _cost(view)
        self.running, self._favourite = list(actions), actions[0]
        self.endings: dict[Action, list[HandOutcome]] = {action: [] for action in actions}
        self._worths: dict[Action, list[float]] = {action: [] for action in actions}
        self.deals = 0

    def run(self, effort: float, pause: Callable[[], object], dropping: bool = True) -> None:
        """Go on until one choice is left, or about `effort` cards are played. `pause` comes before each deal."""
        side, (a_deal, a_choice) = self._side, self._cost
        while effort > 0 and len(self.running) > 1:
            pause()
            for action, ending in zip(self.running, self._lookahead.endings(self.running), strict=True):
                self.endings[action].append(ending)
                self._worths[action].append(
                    ending.chances[side] + _A_POINT * (2 * ending.scores[side] - sum(ending.scores))
                )
            self.deals += 1
            effort -= a_deal + a_choice * len(self.running)
            if dropping and self.deals % _LAP == 0:
                self._drop_stragglers()

    @property
    def leader(self) -> Action:
        """The first choice on the list keeps the lead against a gap that is well within the noise."""
        first = self.running[0]
        best = max(self.running, key=lambda action: round(sum(self._worths[action]), 9))
        if best != first and first == self._favourite:
            mean, error = self.gap(best, first)
            return best if mean > error / 2 else first
        return best

    @property
    def runner_up(self) -> Action | None:
        leader = self.leader
        others = [action for action in self.endings if action != leader]
        return min(others, key=lambda action: self.gap(leader, action).mean, default=None)

    def gap(self, better: Action, worse: Action) -> Gap:
        gaps = [ours - theirs for ours, theirs in zip(self._worths[better], self._worths[worse], strict=False)]
        mean = sum(gaps) / len(gaps)
        return Gap(mean, sqrt(max(0, sum([gap * gap for gap in gaps]) / len(gaps) - mean * mean) / len(gaps)))

    def _drop_stragglers(self) -> None:
        leader = self.leader
        # A swing too rare to have come up yet is allowed for, as if one deal had shown it.
        unseen = (max(self._worths[leader]) - min(self._worths[leader]) or 0.2) / 2 / self.deals
        for action in [action for action in self.running if action != leader]:
            mean, error = self.gap(leader, action)
            if mean > _CLEAR * (error + unseen / 2) or (error < 1e-9 and self.deals >= 4 * _LAP):
                self.running.remove(action)


def _cost(view: View) -> tuple[int, int]:
    """The work in one deal, and in trying one choice on it, counted in cards played."""
    cards = sum(view.hand_sizes) + len(view.trick)
    before_play = 0 if view.phase == "play" else 5 * view.rules.players
    return cards // 2 + 4 * view.rules.players, cards + 8 + before_play
