"""Compares a seat's choices over many guessed deals, and drops each choice once it is clearly behind the best."""

import random
from collections.abc import Callable, Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from engine.actions import Action
from engine.bots.chances import chances, worth_of_a_point
from engine.bots.counters.lookahead import CounterLookahead
from engine.bots.search.lookahead import Lookahead
from engine.bots.search.outcomes import HandOutcome
from engine.seat_view import View

#: Every `_DEALS_PER_CHECK` deals, each choice that is `_DROP_MARGIN` standard errors behind the leader is dropped.
_DEALS_PER_CHECK, _DROP_MARGIN = 27, 2.5
#: The bonus for each point of lead. It keeps play sensible when no choice much changes the chance of winning.
_POINT_BONUS = 1e-4
#: The bonus when the points themselves are the result, so that each is worth having however the game stands.
_SCORED_POINT_BONUS = 0.1


class Gap(NamedTuple):
    """A gap is how much better one choice did than another on the same deals, with its standard error."""

    mean: float
    error: float


def create_lookahead(view: View, rng: random.Random) -> Lookahead | CounterLookahead:
    return (Lookahead if view.rules.scoring == "all-fours" else CounterLookahead)(view, rng)


class ChoiceRace:
    """A race starts with the first of `actions` as its favourite.

    `head_starts` holds what some other judge thinks of each action, in points. It is added to each of its results.
    """

    def __init__(
        self,
        view: View,
        actions: Sequence[Action],
        rng: random.Random,
        *,
        for_points: bool = False,
        head_starts: Mapping[Action, float] | None = None,
    ) -> None:
        assert view.to_act is not None
        self._bonus = _SCORED_POINT_BONUS if for_points else _POINT_BONUS
        self._lookahead, self._side = create_lookahead(view, rng), view.rules.side_of(view.to_act)
        self.contenders, self._favourite = list(actions), actions[0]
        self.outcomes: dict[Action, list[HandOutcome]] = {action: [] for action in actions}
        self._payoffs: dict[Action, list[float]] = {action: [] for action in actions}
        self.deals = 0
        a_point = self._bonus + _worth_of_a_point(view)
        self._head_starts = {action: a_point * head_starts[action] if head_starts else 0 for action in actions}

    def run(self, effort: float, pause: Callable[[], object] = lambda: None, dropping: bool = True) -> None:
        """Deal until one choice is left or about `effort` cards have been played, calling `pause` before each deal."""
        side, (deal_cost, choice_cost) = self._side, self._lookahead.cost
        while effort > 0 and len(self.contenders) > 1:
            pause()
            for action, outcome in zip(self.contenders, self._lookahead.try_actions(self.contenders), strict=True):
                self.outcomes[action].append(outcome)
                lead = 2 * outcome.scores[side] - sum(outcome.scores)
                self._payoffs[action].append(outcome.chances[side] + self._bonus * lead + self._head_starts[action])
            self.deals += 1
            effort -= deal_cost + choice_cost * len(self.contenders)
            if dropping and self.deals % _DEALS_PER_CHECK == 0:
                self._drop_stragglers()

    @property
    def leader(self) -> Action:
        """Return the best choice so far. The first action given is kept unless another leads by more than noise."""
        first = self.contenders[0]
        best = max(self.contenders, key=lambda action: round(sum(self._payoffs[action]), 9))
        if best != first and first == self._favourite:
            mean, error = self.gap(best, first)
            return best if mean > error / 2 else first
        return best

    @property
    def runner_up(self) -> Action | None:
        leader = self.leader
        others = [action for action in self.outcomes if action != leader]
        return min(others, key=lambda action: self.gap(leader, action).mean, default=None)

    def gap(self, better: Action, worse: Action) -> Gap:
        gaps = [ours - theirs for ours, theirs in zip(self._payoffs[better], self._payoffs[worse], strict=False)]
        mean = sum(gaps) / len(gaps)
        return Gap(mean, sqrt(max(0, sum([gap * gap for gap in gaps]) / len(gaps) - mean * mean) / len(gaps)))

    def _drop_stragglers(self) -> None:
        leader = self.leader
        # A rare deal with a very different result may not have come up yet. Widen the margin to allow for one.
        rare_swing = (max(self._payoffs[leader]) - min(self._payoffs[leader]) or 0.2) / 2 / self.deals
        for action in [action for action in self.contenders if action != leader]:
            mean, error = self.gap(leader, action)
            if mean > _DROP_MARGIN * (error + rare_swing / 2) or (error < 1e-9 and self.deals >= 4 * _DEALS_PER_CHECK):
                self.contenders.remove(action)


def _worth_of_a_point(view: View) -> float:
    rules = view.rules
    chance = chances(rules, view.scores, view.dealer, hands_played=view.hands_played)[0]
    return worth_of_a_point(chance, sum(rules.winning_score - score for score in view.scores))
