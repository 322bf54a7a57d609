"""Decides, for a whole file, whether a score such as 17-12 counts games or one game's points."""

from collections.abc import Sequence
from statistics import median_low

from tournaments.pairing.match_rules import format_score, is_plausible_game_count
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values.scores import Figures

#: No club is known to play a match in which a side must win more games than this.
_LONGEST_RACE = 22
_SAMPLE = 2000


def are_scores_points(
    scores: Sequence[tuple[SheetLine, Figures]], most_games: int | None, least_target: int, report: ImportReport
) -> bool:
    """Return whether the scores are one game's points, asking the organiser if that is unclear.

    For a file of fixtures, `most_games` is the most games that a side can win in one of the event's matches.
    """
    scores = [(line, figures) for line, figures in scores[:: len(scores) // _SAMPLE + 1] if any(figures)]
    if not scores:
        return False
    typical_top = median_low(max(figures) for _, figures in scores)
    line, example = next((line, figures) for line, figures in scores if max(figures) == typical_top)
    if most_games is not None:
        return most_games == 1 and typical_top >= least_target
    same_length = len({sum(figures) for _, figures in scores}) == 1 < len({max(figures) for _, figures in scores})
    if not line.layout.counts_games and (below_nil := next((row for row in scores if min(row[1]) < 0), None)):
        # Games cannot be below nil, so even low scores may be the points of a few hands.
        line, example = below_nil
    elif typical_top < least_target or ((line.layout.counts_games or same_length) and is_plausible_game_count(example)):
        return False
    if line.has("teams"):
        # Only this site's exports have a "between teams" column, and they keep points in separate columns.
        return False
    column = next(filter(line.has, ("games_a", "games_w", "score", "score_w")), None)
    question = f"{line.where(column)}: what does {format_score(example)} count?"
    options = [("points", "The points of one game"), ("games", "Games won")]
    default = "points" if typical_top > _LONGEST_RACE or min(example) < 0 else ""
    return report.ask("figures", question, options, default) != "games"
