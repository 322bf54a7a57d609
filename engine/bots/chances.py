"""Each side's chance of winning a game between equals, from the score between two hands."""

from math import exp, sqrt

from engine.cards import RANKS
from engine.rules import Rules


def chances(rules: Rules, scores: tuple[int, ...], dealer: int, winner: int | None = None) -> tuple[float, ...]:
    """A race: a lead is measured against how far the luck of the remaining points can swing."""
    if winner is not None:
        return tuple(float(side == winner) for side in range(rules.sides))
    swing, edge = _pace(rules)
    needs = [rules.target - score for score in scores]
    nearest, next_nearest = sorted(needs)[:2]
    scale = 1.7 / sqrt(1 + swing * (nearest + next_nearest - 2))
    # The deal goes round, so having it next is worth about half of what one deal is.
    edge /= 2
    if rules.trumps_by == "turn-up":
        # Near the end eldest gains, because the dealer can no longer afford to give a point.
        edge -= 0.2 / (nearest + next_nearest - 1)
    favoured = rules.side_of(dealer if edge > 0 else rules.after(dealer))
    weights = [exp(scale * (nearest - need + abs(edge) * (side == favoured))) for side, need in enumerate(needs)]
    return tuple(weight / sum(weights) for weight in weights)


def _pace(rules: Rules) -> tuple[float, float]:
    """From self-play: the variance that each point scored adds to a lead, and the dealer's average gain in a hand."""
    if rules.scoring == "pegging":
        return 11, -10
    swing = 0.45 + 0.22 * rules.players + 0.16 * (rules.hang_jack - 1) + 0.5 * (rules.game_points - 1)
    if rules.trumps_by == "auction":
        return swing + 0.7 + 0.6 * rules.min_bid, -0.3
    if rules.trumps_by == "first-lead":
        return 0.8 * swing, -1.3
    kicks = sum(points for _, points in rules.kick_points) / len(RANKS)
    return swing, 1.3 * kicks + 1.2 * rules.take_turn_up / rules.players - 0.12
