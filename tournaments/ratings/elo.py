"""Elo for individuals and pairs, with a K that falls as games mount up. docs/ratings.md gives the reasons."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt
from typing import TypeAlias

PROVISIONAL_UNDER = 30
_LEAST_K = 6
#: The starting rating carries as much weight as this many games.
_PRIOR_GAMES = 19
#: Rating points to one unit of log-odds.
_SCALE = 400 / log(10)

#: One player's move: before, after, games before, won, expected and k, where after = before + k * (won - expected).
RatingStep: TypeAlias = tuple[float, float, int, int, float, float]


@dataclass(slots=True)
class PlayerRating:
    rating: float
    games: int = 0


def win_chance(ours: float, theirs: float) -> float:
    """The chance of winning one game."""
    # Odds beyond this are certainty to a float, and far beyond it they overflow.
    return 1 / (1 + 10 ** min((theirs - ours) / 400, 100))


def win_chances(ratings: Sequence[float]) -> list[float]:
    """Each side's chance of winning one game, in the same ratios as `win_chance` gives for any two of them."""
    weights = [10 ** ((rating - max(ratings)) / 400) for rating in ratings]
    return [weight / sum(weights) for weight in weights]


def k_factor(games_after: int) -> float:
    return max(_LEAST_K, 700 / (_PRIOR_GAMES + games_after))


def rate(
    sides: Sequence[Sequence[PlayerRating]], games: Sequence[int], fixed_k: float | None = None
) -> list[RatingStep]:
    """Move each player's standing, for `games[i]` games won by side `i`. Gives their steps, in the same order.

    With more than two sides, each game's winner has beaten every other side, and each of those
    comparisons carries an equal share of K. A replay spends most of its time here.
    """
    strengths = [side[0].rating if len(side) == 1 else (side[0].rating + side[1].rating) / 2 for side in sides]
    played, rivals, steps = sum(games), len(sides) - 1, []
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
    """About one standard error of a rating.

    It falls with the evidence, down to the noise that K itself keeps up. A game with a partner
    says a quarter as much about one player, whose rating is only half of the pair's.
    """
    evidence = _PRIOR_GAMES + (games / 4 if partnered else games)
    return max(2 * _SCALE / sqrt(evidence), sqrt((fixed_k or _LEAST_K) * _SCALE / (1 if partnered else 2)))
