"""Quick ways to play the matches that only set a test's scene."""

from tests.support.cast import matches_of
from tournaments.competitions.progress.processing import lock_and_process_results
from tournaments.results import entry
from tournaments.results.match_score import Score


def enter_together(cast, games_by_match):
    """Store the first results of several open matches under one lock, and then process them in that order."""
    with lock_and_process_results(cast.club):
        for match, games in games_by_match.items():
            entry.save_result(cast.owner, match, Score(games=games))
    cast.tasks.run(only=["results.process"])


def win_together(cast, competition, pairs):
    """Have the first entry of each (winner, loser) pair of names win its open match 1–0."""
    ready = {frozenset(map(str, match.sides.all())): match for match in matches_of(competition, state="ready")}
    won = {ready[frozenset(pair)]: pair[0] for pair in pairs}
    enter_together(cast, {match: [int(str(side) == won[match]) for side in match.sides.all()] for match in won})
