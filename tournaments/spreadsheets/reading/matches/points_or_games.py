"""Settles, for a whole file, whether a score such as 17-12 is a count of games or one game's points."""

from collections.abc import Sequence
from statistics import median_low

from tournaments.pairing.match_rules import is_plausible_game_count
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values.scores import MIN_TARGET, Figures

#: No club is known to race to more games than this.
_LONGEST_RACE = 22
_SAMPLE = 2000


def are_scores_points(
    scores: Sequence[tuple[SheetLine, Figures]], most_games: int | None, report: ImportReport
) -> bool:
    """`most_games` is what a side can win in a match of the event that is being filled, if there is one."""
    scores = [each for each in scores[:: len(scores) // _SAMPLE + 1] if any(each[1])]
    if not scores:
        return False
    top = median_low(max(figures) for _, figures in scores)
    line, example = next(each for each in scores if max(each[1]) == top)
    if most_games is not None:
        return most_games == 1 and top >= MIN_TARGET
    same_length = len({sum(figures) for _, figures in scores}) == 1 < len({max(figures) for _, figures in scores})
    if top < MIN_TARGET or ((line.layout.counts_games or same_length) and is_plausible_game_count(example)):
        return False
    if line.has("teams"):
        # Only an export has that column, and it has the points in columns of their own.
        return False
    shown, column = (
        "–".join(map(str, example)),
        next(filter(line.has, ("games_a", "games_w", "score", "score_w")), None),
    )
    options = [("points", "The points of one game"), ("games", "Games won")]
    usual = "points" if top > _LONGEST_RACE or min(example) < 0 else ""
    return (
        report.ask("figures", f"{line.where(column)}: what does {shown} count?", options, usual) or "points"
    ) == "points"
