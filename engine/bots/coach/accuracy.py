"""Works out a player's accuracy: the chance of winning given up for each decision, its uncertainty and its trend."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import hypot, sqrt
from typing import Literal, NamedTuple

from engine.bots.coach.decisions import KINDS, Decision

#: Accuracy is taken over this many of a player's latest games, so that it follows a player who improves.
RECENT_GAMES = 100
#: With fewer games than this, a figure is provisional and has no trend.
PROVISIONAL_UNDER = 10
#: Most of what is given up goes in rare, costly mistakes. The uncertainty allows for one of this size that has not yet
#: been seen, so that a few clean games never pass for certainty.
_UNSEEN_MISTAKE = 0.1
#: A change counts as a trend if it is this many standard errors wide.
_TREND_ERRORS = 2


class Tally(NamedTuple):
    """A tally sums some decisions of one player in one game."""

    decisions: int
    cost: float
    #: The sum of the squares of the decisions' costs.
    squares: float


class Accuracy(NamedTuple):
    games: int
    decisions: int
    #: The mean chance of winning given up for each decision, and its standard error.
    given_up: float
    uncertainty: float

    @property
    def per_game(self) -> float:
        return self.given_up * self.decisions / self.games

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_UNDER


class Trend(NamedTuple):
    """A trend compares the later half of a player's games with the earlier half."""

    earlier: Accuracy
    later: Accuracy

    @property
    def direction(self) -> Literal["improving", "steady", "slipping"]:
        change = self.later.given_up - self.earlier.given_up
        if abs(change) < _TREND_ERRORS * hypot(self.earlier.uncertainty, self.later.uncertainty):
            return "steady"
        return "improving" if change < 0 else "slipping"


class Part(NamedTuple):
    """A part is what one kind of decision gave up."""

    kind: str
    accuracy: Accuracy
    #: This kind's share of all that was given up.
    share: float

    @property
    def label(self) -> str:
        return KINDS[self.kind]


def tally(decisions: Iterable[Decision]) -> Tally:
    costs = [decision.cost for decision in decisions]
    return Tally(len(costs), sum(costs), sum(cost * cost for cost in costs))


def tally_by_kind(decisions: Sequence[Decision]) -> dict[str, Tally]:
    kinds = sorted({decision.kind for decision in decisions})
    return {kind: tally(decision for decision in decisions if decision.kind == kind) for kind in kinds}


def measure(games: Sequence[Tally]) -> Accuracy:
    """Return the accuracy over some games, each of which has at least one decision.

    The decisions of one game share its cards, its stakes and its player's mood, so the uncertainty comes from how the
    games differ. A few games may agree by chance, so it is never less than the spread of single decisions implies.
    """
    decisions, cost, squares = map(sum, zip(*games, strict=True))
    mean, count = cost / decisions, len(games)
    by_games = sum((game.cost - mean * game.decisions) ** 2 for game in games) * count / max(count - 1, 1)
    variance = max(by_games, squares - mean * cost) + _UNSEEN_MISTAKE**2
    return Accuracy(count, decisions, max(mean, 0), sqrt(variance) / decisions)


def find_trend(games: Sequence[Tally]) -> Trend | None:
    """Return the trend over games that are given oldest first, or None if they are too few."""
    half = len(games) // 2
    return Trend(measure(games[:half]), measure(games[half:])) if len(games) >= PROVISIONAL_UNDER else None


def break_down(games: Iterable[Mapping[str, Tally]]) -> list[Part]:
    """Return a part for each kind of decision that the games had, with the costliest first."""
    tallies = defaultdict(list)
    for game in games:
        for kind, of_kind in game.items():
            tallies[kind].append(of_kind)
    measured = {kind: measure(tallies[kind]) for kind in KINDS if kind in tallies}
    costs = {kind: accuracy.given_up * accuracy.decisions for kind, accuracy in measured.items()}
    total = sum(costs.values())
    parts = [Part(kind, accuracy, costs[kind] / total if total else 0) for kind, accuracy in measured.items()]
    return sorted(parts, key=lambda part: -part.share)
