"""Elo for individuals and pairs, with a K that falls as games mount up. docs/ratings.md gives the reasons."""

from collections.abc import Sequence
from math import log, sqrt
from statistics import fmean
from typing import NamedTuple

PROVISIONAL_UNDER = 30
_LEAST_K = 6
#: The starting rating carries as much weight as this many games.
_PRIOR_GAMES = 19
#: Rating points to one unit of log-odds.
_SCALE = 400 / log(10)


class Standing(NamedTuple):
    rating: float
    games: int = 0


class Step(NamedTuple):
    """One player's move: after.rating = before.rating + k * (won - expected)."""

    before: Standing
    after: Standing
    won: int
    expected: float
    k: float


def chance(ours: float, theirs: float) -> float:
    """The chance of winning one game."""
    # Odds beyond this are certainty to a float, and far beyond it they overflow.
    return 1 / (1 + 10 ** min((theirs - ours) / 400, 100))


def k_factor(games_after: int) -> float:
    return max(_LEAST_K, 700 / (_PRIOR_GAMES + games_after))


def rate(sides: Sequence[Sequence[Standing]], games: Sequence[int], fixed_k: float | None = None) -> list[list[Step]]:
    """Each player's step, side by side, for `games[i]` games won by side `i`.

    With more than two sides, each game's winner has beaten every other side, and each of those
    comparisons carries an equal share of K.
    """
    strength = [fmean(player.rating for player in side) for side in sides]
    played, rivals = sum(games), len(sides) - 1
    steps = []
    for index, (side, won) in enumerate(zip(sides, games, strict=True)):
        others = (other for other in range(len(sides)) if other != index)
        expected = sum((won + games[other]) * chance(strength[index], strength[other]) for other in others) / rivals
        steps.append([_step(player, played, won, expected, fixed_k) for player in side])
    return steps


def uncertainty(games: int, fixed_k: float | None = None, *, partnered: bool = False) -> float:
    """About one standard error of a rating.

    It falls with the evidence, down to the noise that K itself keeps up. A game with a partner
    says a quarter as much about one player, whose rating is only half of the pair's.
    """
    evidence = _PRIOR_GAMES + (games / 4 if partnered else games)
    return max(2 * _SCALE / sqrt(evidence), sqrt((fixed_k or _LEAST_K) * _SCALE / (1 if partnered else 2)))


def _step(before: Standing, played: int, won: int, expected: float, fixed_k: float | None) -> Step:
    k = fixed_k or k_factor(before.games + played)
    return Step(before, Standing(before.rating + k * (won - expected), before.games + played), won, expected, k)
