"""Estimates each side's chance of winning the game from the score between two hands, if the sides are equally good."""

from math import exp, sqrt

from engine.cards import RANKS
from engine.rules import Rules
from engine.scoring import points_in_count


def chances(
    rules: Rules, scores: tuple[int, ...], dealer: int, winner: int | None = None, hands_played: int = 0
) -> tuple[float, ...]:
    """Return each side's chance of winning. A lead counts for more when fewer points remain to be played.

    Sides that finish level share the win.
    """
    if winner is not None:
        return tuple(float(side == winner) for side in range(rules.sides))
    if rules.hands:
        return _chances_over_hands(rules, scores, dealer, rules.hands - hands_played)
    variance, edge = _variance_and_dealer_edge(rules)
    needs = [rules.target - score for score in scores]
    nearest, next_nearest = sorted(needs)[:2]
    scale = 1.7 / sqrt(1 + variance * (nearest + next_nearest - 2))
    # The deal alternates, so dealing next is worth about half of the dealer's gain in one hand.
    edge /= 2
    if rules.trumps_by == "turn-up":
        # Near the end eldest gains, because the dealer can no longer afford to give a point.
        edge -= 0.2 / (nearest + next_nearest - 1)
    favoured = rules.side_of(dealer if edge > 0 else rules.after(dealer))
    weights = [exp(scale * (nearest - need + abs(edge) * (side == favoured))) for side, need in enumerate(needs)]
    return tuple(weight / sum(weights) for weight in weights)


def worth_of_a_point(chance: float, needed: int) -> float:
    """Estimate the chance of winning that a point of All Fours adds, when the two sides together need `needed` more."""
    return 0.7 * sqrt(max(chance * (1 - chance), 0.05) / needed)


def _chances_over_hands(rules: Rules, scores: tuple[int, ...], dealer: int, hands_left: int) -> tuple[float, ...]:
    most = max(scores)
    if hands_left <= 0:
        return tuple((score == most) / scores.count(most) for score in scores)
    variance, edge = _variance_and_dealer_edge(rules)
    scale = 1.7 / sqrt(variance * points_in_count(rules) * hands_left)
    # The dealer's gain cancels out over each full turn of the deal.
    edge = edge if hands_left % rules.sides else 0
    favoured = rules.side_of(dealer if edge > 0 else rules.after(dealer))
    weights = [exp(scale * (score - most + abs(edge) * (side == favoured))) for side, score in enumerate(scores)]
    return tuple(weight / sum(weights) for weight in weights)


def _variance_and_dealer_edge(rules: Rules) -> tuple[float, float]:
    """Return two figures that were measured in games between bots.

    The first is the variance that each point still to be played adds to a lead. The second is how many points the
    dealer gains on an opponent in an average hand, which is negative if dealing is a handicap.
    """
    if rules.scoring == "pegging":
        return 5 + 0.115 * points_in_count(rules), -0.21 * points_in_count(rules)
    if rules.scoring == "counters":
        return 0.8 * points_in_count(rules), 0
    variance = 0.45 + 0.22 * rules.players + 0.16 * (rules.hang_jack - 1) + 0.5 * (rules.game_points - 1)
    if rules.trumps_by == "auction":
        return variance + 0.7 + 0.6 * rules.min_bid, -0.3
    if rules.trumps_by == "first-lead":
        return 0.8 * variance, -1.3
    kicks = sum(points for _, points in rules.kick_points) / len(RANKS)
    return variance, 1.3 * kicks + 0.15 * rules.take_turn_up - 0.12
