"""Elo for individuals and pairs, with a K that falls as more games are played. docs/ratings.md gives the reasons."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt
from typing import TypeAlias

PROVISIONAL_UNDER = 30
_MIN_K = 6
#: The starting rating carries as much weight as this many games.
_PRIOR_GAMES = 19
#: The number of rating points in one unit of log-odds.
_SCALE = 400 / log(10)

#: A rating change: (before, after, games before, won, expected, k), where after = before + k * (won - expected).
RatingStep: TypeAlias = tuple[float, float, int, float, float, float]


@dataclass(slots=True)
class PlayerRating:
    rating: float
    games: int = 0


def win_chance(ours: float, theirs: float) -> float:
    """Return the chance that a side rated `ours` wins one game against a side rated `theirs`."""
    # The exponent is capped because a huge difference in rating would overflow a float.
    return 1 / (1 + 10 ** min((theirs - ours) / 400, 100))


def win_chances(ratings: Sequence[float]) -> list[float]:
    """Return each side's chance of winning one game, in the ratios that `win_chance` gives for any two sides."""
    weights = [10 ** ((rating - max(ratings)) / 400) for rating in ratings]
    return [weight / sum(weights) for weight in weights]


def k_factor(games_after: int) -> float:
    return max(_MIN_K, 700 / (_PRIOR_GAMES + games_after))


def rate(
    sides: Sequence[Sequence[PlayerRating]], games: Sequence[float], fixed_k: float | None = None
) -> list[RatingStep]:
    """Update the players' ratings in place, where side `i` won `games[i]` games. Return each player's change.

    With more than two sides, each game's winner has beaten every other side, and each of those comparisons carries an
    equal share of K.
    """
    strengths = [side[0].rating if len(side) == 1 else (side[0].rating + side[1].rating) / 2 for side in sides]
    played, rivals, steps = round(sum(games)), len(sides) - 1, []
    for index, side in enumerate(sides):
        won, expected = games[index], 0.0
        for other, theirs in enumerate(strengths):
            if other != index:
                expected += (won + games[other]) * win_chance(strengths[index], theirs) / rivals
        for player in side:
            before, games_before = player.rating, player.games
            player.games += played
            k = fixed_k or k_factor(player.games)
            player.rating += k * (won - expected)
            steps.append((before, player.rating, games_before, won, expected, k))
    return steps


def uncertainty(games: int, fixed_k: float | None = None, *, partnered: bool = False) -> float:
    """Return roughly one standard error of a rating.

    The error falls as games are played, down to the noise that K itself causes. A game with a partner gives a quarter
    as much evidence about one player, whose rating is only half of the pair's.
    """
    evidence = _PRIOR_GAMES + (games / 4 if partnered else games)
    return max(2 * _SCALE / sqrt(evidence), sqrt((fixed_k or _MIN_K) * _SCALE / (1 if partnered else 2)))
