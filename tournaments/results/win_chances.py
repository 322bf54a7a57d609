"""Estimates each side's chance in a match from the ratings before it was played."""

from statistics import fmean
from typing import NamedTuple

from tournaments.models import Match, Pool, Result, Side
from tournaments.pairing.odds import chance_of_match
from tournaments.ratings import elo
from tournaments.ratings.history import ratings_before
from tournaments.ratings.leaderboards import current_ratings


class SideChance(NamedTuple):
    side: Side
    rating: float
    #: The chance of winning the match if `MatchChances.of_the_match` is true, or else of winning one game.
    chance: float


class MatchChances(NamedTuple):
    sides: list[SideChance]
    of_the_match: bool
    draw: float


def estimate_chances(match: Match) -> MatchChances | None:
    """Return the chances, or None if a side is unknown or has no players, or the match was settled without play.

    There are none either if all the players have the same rating, as they do until someone has played.
    """
    competition, sides = match.stage.competition, list(match.sides.all())
    if not all(side.players for side in sides) or not (match.is_open or match.outcome == Match.Outcome.PLAYED):
        return None
    pool = Pool.PAIRS if competition.rules["partnerships"] else Pool.SINGLES
    players = [player for side in sides for player in side.players]
    if first := match.results.filter(attempt=match.attempt, status=Result.Status.STANDS).first():
        ratings = ratings_before(pool, players, (first.played_at, first.pk))
    else:
        ratings = current_ratings(competition.club, pool, players)
    if len(set(ratings.values())) == 1:
        return None
    strengths = [fmean(ratings[player.pk] for player in side.players) for side in sides]
    per_game, may_draw = elo.win_chances(strengths), not match.stage.is_knockout
    per_match = [chance_of_match(competition.match_rule, chance, may_draw=may_draw) for chance in per_game]
    known = [chance for chance in per_match if chance is not None and len(sides) == 2]
    chances = known or per_game
    return MatchChances(list(map(SideChance, sides, strengths, chances)), bool(known), 1 - sum(chances))
