"""What the ratings made of a match beforehand."""

from statistics import fmean
from typing import NamedTuple

from tournaments.models import Match, Pool, Result, Side
from tournaments.pairing.odds import chance_of_match
from tournaments.ratings import elo
from tournaments.ratings.leaderboards import current_ratings, ratings_before


class SideChance(NamedTuple):
    side: Side
    rating: float
    #: Of winning the match if `Chances.of_the_match`, and otherwise of each game.
    chance: float


class MatchChances(NamedTuple):
    sides: list[SideChance]
    of_the_match: bool
    draw: float


def estimate_chances(match: Match) -> MatchChances | None:
    """None where a side is unknown or has no players, or the match was settled without play."""
    competition, sides = match.stage.competition, list(match.sides.all())
    if not all(side.players for side in sides) or not (match.is_open or match.outcome == Match.Outcome.PLAYED):
        return None
    pool = Pool.PAIRS if competition.rules["partnerships"] else Pool.SINGLES
    players = [player for side in sides for player in side.players]
    if first := match.results.filter(attempt=match.attempt, status=Result.Status.STANDS).first():
        ratings = ratings_before(pool, players, first.played_at, first.pk)
    else:
        ratings = current_ratings(competition.club, pool, players)
    strengths = [fmean(ratings[player.pk] for player in side.players) for side in sides]
    games = elo.win_chances(strengths)
    may_draw = not match.stage.is_knockout
    whole = [chance_of_match(competition.match_rule, game, may_draw=may_draw) for game in games]
    known = [each for each in whole if each is not None and len(sides) == 2]
    return MatchChances(list(map(SideChance, sides, strengths, known or games)), bool(known), 1 - sum(known or games))
