"""Which columns of a file of matches hold the score, and which say who won."""

from collections.abc import Sequence

from tournaments.spreadsheets.reading.columns.assignment import ColumnAssignment
from tournaments.spreadsheets.reading.columns.profiles import CellType, ColumnProfile, cell_types
from tournaments.spreadsheets.reading.fields import ONE_GAME, WINNER_FIELDS
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import comparison_key, parse_number
from tournaments.spreadsheets.reading.values.scores import MIN_TARGET, read_score

SCORE_NOUNS = ("sets", "games", "score", "result", "points", "hang_jacks")
_SCORE_FIELDS = {"score", "score_w", "points", "games_a", "games_w", "points_a", "points_w"}
#: A spreadsheet turns a score into a date or a time.
_COULD_BE_A_SCORE = CellType.SCORE | CellType.DATE | CellType.TIME


def assign_scores(columns: ColumnAssignment) -> None:
    """Believe the headings that name a score or an outcome, where the cells fit."""
    # "Home" alone is a score only if something else names the sides. Teams may be known by their numbers.
    for noun in ("sets", "games", "score", "result", *([""] if _sides_in_order(columns) else [])):
        group = _for_each_side(columns, noun)
        # "Score" beside "Games" is the points.
        if not _take_group(columns, "games", group) and noun == "score" and _could_be_points(columns, group):
            _take_group(columns, "points", group)
    for column in columns.headed("game"):
        if column.text[-1:].isdigit() and column.fits(_COULD_BE_A_SCORE):
            columns.take(ONE_GAME, column)
    for column in columns.headed("sets", "games", "score", "result"):
        if not column.side and column.fits(_COULD_BE_A_SCORE) and not _holds_the_dates(columns, column):
            _take_whole_score(columns, column)
    for column in columns.headed("points"):
        if not column.side and CellType.SCORE in column.looks:
            columns.take("points", column)
    if _could_be_points(columns, points := _for_each_side(columns, "points")):
        _take_group(columns, "points", points)
    _take_group(columns, "hang_jacks", _for_each_side(columns, "hang_jacks"))

    for column in columns.headed("result", "score", "", "team", "player"):
        is_a_result = column.noun == "result"
        says_who_won = is_a_result or column.side in ("w", "won") or (column.noun, column.side) == ("score", "")
        if says_who_won and (CellType.OUTCOME in column.looks or (is_a_result and _names_winners(columns, column))):
            columns.take("winner" if column.side == "w" else "outcome", column)


def guess_scores(columns: ColumnAssignment) -> None:
    """Where no heading names the score, take the one column of scores, or the only two of numbers."""
    if has_score(columns):
        return
    unexplained = [each for each in columns.free if each.noun != "other"]
    scores = [each for each in unexplained if CellType.SCORE in each.looks]
    scores = [each for each in scores if CellType.TIME not in each.looks]
    numbers = [each for each in unexplained if each.heading is None and could_be_figures(each)]
    if len(scores) == 1:
        columns.take("score", scores[0])
    elif len(numbers) == 2 and not scores and not columns.found.keys() & set(WINNER_FIELDS):
        _take_group(columns, "games", dict(zip(_sides_in_order(columns) or "ab", numbers, strict=False)))


def resolve_doubtful_scores(columns: ColumnAssignment) -> None:
    """Settle the columns that are headed as a score and whose cells did not fit."""
    for column in columns.headed("sets", "games", "score", "points", "hang_jacks"):
        figure = column.noun if column.noun in ("points", "hang_jacks") else "games"
        if column.side in tuple("abcd") and CellType.NUMBER in column.looks:
            # It completes a pair whose headings have different nouns, such as "Games A" and "Away score".
            if any(name.startswith(f"{figure}_") for name in columns.found):
                columns.take(f"{figure}_{column.side}", column)
        elif column.side in tuple("abcd"):
            columns.doubt(f"{figure}_{column.side}", column, CellType.NUMBER)
    for column in columns.headed("score", "result") if not has_score(columns) else ():
        if not column.side and CellType.NUMBER not in column.looks:
            columns.doubt("score", column, CellType.SCORE)


def has_score(columns: ColumnAssignment) -> bool:
    filled = {name for name, each in columns.found.items() if each.filled}
    return bool(filled & _SCORE_FIELDS or columns.game_columns)


def could_be_figures(column: ColumnProfile) -> bool:
    """Return whether a column holds numbers that do more than count its rows."""
    figures = _numbers(column)
    counts_rows = len(figures) > 2 and figures == [figures[0] + step for step in range(len(figures))]
    return column.is_only(CellType.NUMBER, CellType.DATE) and not counts_rows


def _for_each_side(columns: ColumnAssignment, noun: str) -> dict[str, ColumnProfile]:
    """Return the columns of numbers with this noun, by side. A heading that stands twice is side A's and then B's."""
    named = sorted(columns.headed(noun), key=lambda each: each.index)
    named = [each for each in named if each.heading and not each.heading.numbered and each.fits(CellType.NUMBER)]
    if len(named) in (2, 3, 4) and len({comparison_key(each.text) for each in named}) == 1:
        return dict(zip(_sides_in_order(columns) or "abcd", named, strict=False))
    sides = {"": "a", "won": "a", "lost": "b"}
    group = {sides.get(each.side, each.side): each for each in reversed(named)}
    for pair in ("ab", "wl"):
        if set(pair) <= group.keys():
            return {side: each for side, each in group.items() if (side in "wl") == (pair == "wl")}
    # One of a pair is taken if its heading is plain, so that the other is asked for.
    return {each.side: each for each in named if noun in ("games", "hang_jacks") and each.side in ("a", "b")}


def _sides_in_order(columns: ColumnAssignment) -> str:
    """Return the sides' letters from left to right, which is the order of any figures that do not name their side."""
    names = {f"side_{side}": side for side in "abcd"}
    if not {"side_a", "side_b"} <= columns.found.keys():
        names = {"winner": "a", "loser": "b"} | names
    places = sorted((columns.found[name].index, side) for name, side in names.items() if name in columns.found)
    return "ab" if "match" in columns.found else "".join(side for _, side in places) if len(places) > 1 else ""


def _take_group(columns: ColumnAssignment, figure: str, group: dict[str, ColumnProfile]) -> bool:
    if {name for name in columns.found if name.startswith(f"{figure}_")} - columns.by_hand:
        return False
    return sum(columns.take(f"{figure}_{side}", each) for side, each in group.items()) > 0


def _take_whole_score(columns: ColumnAssignment, column: ColumnProfile) -> None:
    """A second score is the points if it is much the larger. Otherwise it is checked against the first."""
    if has_score(columns) and _total([column]) >= MIN_TARGET * _games(columns) > 0:
        columns.take("points", column)
    elif (
        has_score(columns)
        and column.values
        and all(marks.normalize_mark(cell) in marks.AS_IN_CHESS for cell in column.values)
    ):
        columns.take("outcome", column)
    elif not columns.take("score", column) and column.values:
        columns.take("score_again", column)


def _names_winners(columns: ColumnAssignment, column: ColumnProfile) -> bool:
    """Return whether any of a column's words are marks, or begin with a name that a side has."""
    names = {
        comparison_key(cell)[:3]
        for each in columns.found.values()
        if CellType.WORDS in each.looks
        for cell in each.values
    }
    return CellType.WORDS in column.looks and bool(
        column.share(lambda cell: CellType.OUTCOME in cell_types(cell) or comparison_key(cell)[:3] in names)
    )


def _holds_the_dates(columns: ColumnAssignment, column: ColumnProfile) -> bool:
    swapped = any(CellType.SCORE in each.looks for each in columns.headed("date"))
    return swapped and CellType.DATE in column.looks


def _could_be_points(columns: ColumnAssignment, group: dict[str, ColumnProfile]) -> bool:
    """Figures too small for the games that were played are a league table's points."""
    as_exported = all(comparison_key(each.text) == f"points{side}" for side, each in group.items())
    total = _total(list(group.values()))
    return as_exported or not total or total >= MIN_TARGET * _games(columns)


def _games(columns: ColumnAssignment) -> float:
    """Return about how many games a row has, by the columns found so far."""
    in_columns = [each for name, each in columns.found.items() if name.startswith("games_")]
    return _total(in_columns or [each for name, each in columns.found.items() if name == "score"])


def _total(group: Sequence[ColumnProfile]) -> float:
    """Return the mean of a row's figures added together."""
    total = 0.0
    for column in group:
        scores = [sum(read_score(cell).figures) for cell in column.values if CellType.SCORE in cell_types(cell)]
        figures = [abs(each) for each in scores or _numbers(column)]
        total += sum(figures) / max(1, len(figures))
    return total


def _numbers(column: ColumnProfile) -> list[float]:
    return [parse_number(cell) for cell in column.values if CellType.NUMBER in cell_types(cell)]
