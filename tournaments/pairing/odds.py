"""The chance of winning a match, from the chance of winning each of its games."""

from math import comb

from tournaments.pairing.match_rules import MatchRule


def chance_of_match(rule: MatchRule, game: float, *, may_draw: bool) -> float | None:
    """For one of two sides. None for a timed match, whose number of games is unknown."""

    def of_at_least(wins: int, games: int) -> float:
        return sum(comb(games, won) * game**won * (1 - game) ** (games - won) for won in range(wins, games + 1))

    if rule.kind == "timed":
        return None
    if rule.is_race:
        # Playing on after a race is won could not change who won it.
        return of_at_least(rule.full_score, 2 * rule.full_score - 1)
    # A decider makes an even number of games one more.
    games = rule.length + (rule.length % 2 == 0 and not may_draw)
    return of_at_least(games // 2 + 1, games)
