"""The chance of winning a match, given the chance of winning each of its games."""

from math import comb

from tournaments.pairing.match_rules import MatchRule


def chance_of_match(rule: MatchRule, game: float, *, may_draw: bool) -> float | None:
    """Return a side's chance of winning a two-sided match, given its chance of winning one `game`.

    Return None for a timed match, whose length is unknown.
    """

    def chance_of_at_least(wins: int, games: int) -> float:
        return sum(comb(games, won) * game**won * (1 - game) ** (games - won) for won in range(wins, games + 1))

    if rule.kind == "timed":
        return None
    if rule.is_hands:
        return game
    if rule.is_race:
        # Treat a race to n as if all 2n - 1 games were played. The extra games could not change its winner.
        return chance_of_at_least(rule.full_score, 2 * rule.full_score - 1)
    # A match of an even number of games that may not be drawn has one more game, as a decider.
    games = rule.length + (rule.length % 2 == 0 and not may_draw)
    return chance_of_at_least(games // 2 + 1, games)
