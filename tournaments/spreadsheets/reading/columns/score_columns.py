"""Assigns the columns that hold a match's score or name its winner."""

from collections.abc import Sequence

from tournaments.spreadsheets.reading.columns.assignment import ColumnAssignment
from tournaments.spreadsheets.reading.columns.profiles import CellType, ColumnProfile, cell_types
from tournaments.spreadsheets.reading.fields import ONE_GAME, WINNER_FIELDS
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import parse_number, text_key
from tournaments.spreadsheets.reading.values.scores import MIN_TARGET, read_score

SCORE_NOUNS = ("sets", "games", "score", "result", "points", "hang_jacks")
_SCORE_FIELDS = {"score", "score_w", "points", "games_a", "games_w", "points_a", "points_w"}
#: A column of scores may look like dates or times, because a spreadsheet converts "3-1" or "3:1" as it is typed.
_COULD_BE_A_SCORE = CellType.SCORE | CellType.DATE | CellType.TIME


def assign_scores(columns: ColumnAssignment) -> None:
    """Assign the columns whose headings name a score or an outcome, and whose cells fit those headings."""
    # Numbers under a bare "Home" are a score only if other columns name the sides, since teams can be numbered.
    for noun in ("sets", "games", "score", "result", *([""] if _sides_in_order(columns) else [])):
        group = _columns_by_side(columns, noun)
        # If the games are already assigned, a "Score" column holds the points.
        if not _assign_group(columns, "games", group) and noun == "score" and _could_be_points(columns, group):
            _assign_group(columns, "points", group)
    for column in columns.with_heading("game"):
        if column.text[-1:].isdigit() and column.fits(_COULD_BE_A_SCORE):
            columns.assign(ONE_GAME, column)
    for column in columns.with_heading("sets", "games", "score", "result"):
        if not column.side and column.fits(_COULD_BE_A_SCORE) and not _holds_the_dates(columns, column):
            _assign_whole_score(columns, column)
    for column in columns.with_heading("points"):
        if not column.side and CellType.SCORE in column.types:
            columns.assign("points", column)
    if _could_be_points(columns, points := _columns_by_side(columns, "points")):
        _assign_group(columns, "points", points)
    _assign_group(columns, "hang_jacks", _columns_by_side(columns, "hang_jacks"))

    for column in columns.with_heading("result", "score", "", "team", "player"):
        is_a_result = column.noun == "result"
        says_who_won = is_a_result or column.side in ("w", "won") or (column.noun, column.side) == ("score", "")
        if says_who_won and (CellType.OUTCOME in column.types or (is_a_result and _names_winners(columns, column))):
            columns.assign("winner" if column.side == "w" else "outcome", column)


def guess_scores(columns: ColumnAssignment) -> None:
    """If no heading names the score, assign the only column of scores, or else the only two columns of numbers."""
    if has_score(columns):
        return
    unexplained = [column for column in columns.unassigned if column.noun != "other"]
    scores = [column for column in unexplained if column.is_only(CellType.SCORE, CellType.TIME)]
    numbers = [column for column in unexplained if column.heading is None and could_be_figures(column)]
    if len(scores) == 1:
        columns.assign("score", scores[0])
    elif len(numbers) == 2 and not scores and not columns.assigned.keys() & set(WINNER_FIELDS):
        _assign_group(columns, "games", dict(zip(_sides_in_order(columns) or "ab", numbers, strict=False)))


def resolve_doubtful_scores(columns: ColumnAssignment) -> None:
    """Assign or ask about the remaining columns that have a score's heading."""
    for column in columns.with_heading("sets", "games", "score", "points", "hang_jacks"):
        figure = column.noun if column.noun in ("points", "hang_jacks") else "games"
        if column.side in tuple("abcd") and CellType.NUMBER in column.types:
            # This column completes a pair whose headings use different nouns, such as "Games A" and "Away score".
            if any(name.startswith(f"{figure}_") for name in columns.assigned):
                columns.assign(f"{figure}_{column.side}", column)
        elif column.side in tuple("abcd"):
            columns.assign_or_ask(f"{figure}_{column.side}", column, CellType.NUMBER)
    for column in columns.with_heading("score", "result") if not has_score(columns) else ():
        if not column.side and CellType.NUMBER not in column.types:
            columns.assign_or_ask("score", column, CellType.SCORE)


def has_score(columns: ColumnAssignment) -> bool:
    filled = {name for name, column in columns.assigned.items() if column.filled}
    return bool(filled & _SCORE_FIELDS or columns.game_columns)


def could_be_figures(column: ColumnProfile) -> bool:
    """Return whether a column holds numbers that are not just a running row number."""
    figures = _numbers(column)
    counts_rows = len(figures) > 2 and figures == [figures[0] + step for step in range(len(figures))]
    return column.is_only(CellType.NUMBER, CellType.DATE) and not counts_rows


def _columns_by_side(columns: ColumnAssignment, noun: str) -> dict[str, ColumnProfile]:
    """Return the columns of numbers whose headings have this noun, by side.

    Columns with the same heading, such as "Score" and "Score", are given to the sides from left to right.
    """
    named = sorted(columns.with_heading(noun), key=lambda column: column.index)
    named = [column for column in named if not column.is_numbered and column.fits(CellType.NUMBER)]
    if len(named) in (2, 3, 4) and len({text_key(column.text) for column in named}) == 1:
        return dict(zip(_sides_in_order(columns) or "abcd", named, strict=False))
    sides = {"": "a", "won": "a", "lost": "b"}
    group = {sides.get(column.side, column.side): column for column in reversed(named)}
    for pair in ("ab", "wl"):
        if set(pair) <= group.keys():
            return {side: column for side, column in group.items() if (side in "wl") == (pair == "wl")}
    # A lone "Games A" is still returned, so that the preview reports that side B's column is missing.
    return {column.side: column for column in named if noun in ("games", "hang_jacks") and column.side in ("a", "b")}


def _sides_in_order(columns: ColumnAssignment) -> str:
    """Return the sides' letters from left to right. Score columns that name no side are taken in this order."""
    names = {f"side_{side}": side for side in "abcd"}
    if not {"side_a", "side_b"} <= columns.assigned.keys():
        names = {"winner": "a", "loser": "b"} | names
    places = sorted((columns.assigned[name].index, side) for name, side in names.items() if name in columns.assigned)
    return "ab" if "match" in columns.assigned else "".join(side for _, side in places) if len(places) > 1 else ""


def _assign_group(columns: ColumnAssignment, figure: str, group: dict[str, ColumnProfile]) -> bool:
    if {name for name in columns.assigned if name.startswith(f"{figure}_")} - columns.answered_fields:
        return False
    return sum(columns.assign(f"{figure}_{side}", column) for side, column in group.items()) > 0


def _assign_whole_score(columns: ColumnAssignment, column: ColumnProfile) -> None:
    """Assign a column of scores such as "3-1".

    If there is already a score column, this column becomes the points, the outcome, or a copy to check the score by.
    """
    is_as_in_chess = column.values and all(marks.normalize(cell) in marks.AS_IN_CHESS for cell in column.values)
    if has_score(columns) and _mean_total([column]) >= MIN_TARGET * _mean_games(columns) > 0:
        columns.assign("points", column)
    elif has_score(columns) and is_as_in_chess:
        columns.assign("outcome", column)
    elif not columns.assign("score", column) and column.values:
        columns.assign("score_again", column)


def _names_winners(columns: ColumnAssignment, column: ColumnProfile) -> bool:
    """Return whether a column of words has a cell that is an outcome mark, or that starts like a side's name."""
    prefixes = {key[:3] for other in columns.assigned.values() if CellType.WORDS in other.types for key in other.keys}
    return CellType.WORDS in column.types and any(
        CellType.OUTCOME in cell_types(cell) or text_key(cell)[:3] in prefixes for cell in column.values
    )


def _holds_the_dates(columns: ColumnAssignment, column: ColumnProfile) -> bool:
    swapped = any(CellType.SCORE in other.types for other in columns.with_heading("date"))
    return swapped and CellType.DATE in column.types


def _could_be_points(columns: ColumnAssignment, group: dict[str, ColumnProfile]) -> bool:
    """Return whether columns could hold the points scored in games, and not points for a league table.

    They could if their figures are large enough for the number of games played.
    """
    as_exported = all(text_key(column.text) == f"points{side}" for side, column in group.items())
    total = _mean_total(list(group.values()))
    return as_exported or not total or total >= MIN_TARGET * _mean_games(columns)


def _mean_games(columns: ColumnAssignment) -> float:
    """Return the mean number of games in a row, according to the columns assigned so far."""
    in_columns = [column for name, column in columns.assigned.items() if name.startswith("games_")]
    return _mean_total(in_columns or [column for name, column in columns.assigned.items() if name == "score"])


def _mean_total(group: Sequence[ColumnProfile]) -> float:
    """Return the mean, over the sampled rows, of the sum of the figures in these columns."""
    total = 0.0
    for column in group:
        scores = [sum(read_score(cell).figures) for cell in column.values if CellType.SCORE in cell_types(cell)]
        figures = [abs(figure) for figure in scores or _numbers(column)]
        total += sum(figures) / max(1, len(figures))
    return total


def _numbers(column: ColumnProfile) -> list[float]:
    return [parse_number(cell) for cell in column.values if CellType.NUMBER in cell_types(cell)]
