"""Assigns the columns of a results or fixtures file to fields.

Headings are trusted first, where the cells fit them. Fields that are still missing are then guessed from the cells
alone. Last, the organiser is asked about any leftover column that looks like a score, a winner or a name.
"""

from itertools import islice

from tournaments.spreadsheets.reading.columns import score_columns, side_columns
from tournaments.spreadsheets.reading.columns.assignment import ColumnAssignment
from tournaments.spreadsheets.reading.columns.profiles import CellType, ColumnProfile
from tournaments.spreadsheets.reading.fields import ONE_GAME, WINNER_FIELDS
from tournaments.spreadsheets.reading.values import marks

_DETAILS = {"date": CellType.DATE, "time": CellType.TIME, **dict.fromkeys(("rated", "teams", "drawn"), CellType.YES_NO)}
_NAME_FIELDS = ("side_a", "partner_a", "side_b", "partner_b", "winner", "loser")
#: A leftover column with one of these headings is not taken for names or figures, even if this kind of file has no
#: field for it.
_EXPLAINED = ("other", "venue", "status", "round", "division", "date", "time", "id", "rated", "teams", "drawn")
_MAX_REMARKS = 20_000


def assign_match_columns(columns: ColumnAssignment) -> None:
    _assign_details(columns)
    side_columns.assign_sides(columns)
    if not columns.assigned.keys() & {"side_a", "side_b", "loser"}:
        columns.assign_by_heading("match", lambda candidate: CellType.BOTH_SIDES in candidate.types)
    side_columns.guess_sides(columns)
    score_columns.assign_scores(columns)

    columns.assign("date", next(filter(_holds_dates, columns.unassigned), None))
    score_columns.guess_scores(columns)
    if "date" not in columns.assigned:
        # A date with no year, such as 14/1, looks like a score, so only its heading can identify it.
        columns.assign_by_heading("date", lambda candidate: candidate.mostly(lambda cell: "/" in cell))

    score_columns.resolve_doubtful_scores(columns)
    for name, types in _DETAILS.items():
        for column in columns.with_heading(name):
            # A column of numbers headed "Draw" holds betting odds, and does not say whether a match was drawn.
            if CellType.WEEKDAY not in column.types and name != "drawn":
                columns.assign_or_ask(name, column, types)
    for column in columns.with_heading("player", "team", ""):
        if column.side in ("a", "b") and not column.fits(CellType.WORDS):
            columns.assign_or_ask(f"side_{column.side}", column, CellType.WORDS | CellType.NUMBER)
    columns.ask_about_duplicates()
    for column in [column for column in columns.unassigned if column.values]:
        _ask_about_leftover(columns, column)


def _assign_details(columns: ColumnAssignment) -> None:
    for name, types in _DETAILS.items():
        columns.assign(name, next((column for column in columns.with_heading(name) if column.fits(types)), None))
    other_types = CellType.DATE | CellType.SCORE | CellType.BOTH_SIDES
    for name in ("round", "division"):
        columns.assign_by_heading(name, lambda column: not column.types & other_types or column.mostly(_is_round))
    columns.assign_by_heading("venue", lambda venue: venue.fits(CellType.WORDS) and CellType.OUTCOME not in venue.types)
    columns.assign("status", next(filter(_holds_unplayed_remarks, columns.unassigned), None))


def _is_round(cell: str) -> bool:
    return any(word in cell.casefold() for word in ("round", "final", "week"))


def _holds_unplayed_remarks(column: ColumnProfile) -> bool:
    if not column.filled:
        return False
    if marks.parse_unplayed_remark(column.text):
        return column.fits(CellType.YES_NO)
    if column.noun != "status" and (column.heading or column.values):
        return False
    remarks = {cells[column.index] for _, cells in column.rows}
    return any(map(marks.parse_unplayed_remark, islice(filter(None, remarks), _MAX_REMARKS)))


def _holds_dates(column: ColumnProfile) -> bool:
    may_be_plain_numbers = CellType.NUMBER in column.types and "date" not in column.text.lower()
    return column.is_only(CellType.DATE, CellType.SCORE) and not may_be_plain_numbers


def _ask_about_leftover(columns: ColumnAssignment, column: ColumnProfile) -> None:
    sides = [side for name, side in columns.assigned.items() if name in _NAME_FIELDS]
    has_result = score_columns.has_score(columns) or bool(columns.assigned.keys() & set(WINNER_FIELDS))
    headed_as_a_score = column.noun in score_columns.SCORE_NOUNS
    explained = column.noun in _EXPLAINED or (column.noun == "match" and CellType.WORDS not in column.types)
    marks_who_won = column.is_only(CellType.OUTCOME, CellType.NUMBER | CellType.YES_NO)
    repeated = side_columns.count_repeated_sides(column, sides)
    is_mangled_score = headed_as_a_score and column.types & (CellType.DATE | CellType.TIME)

    if column.is_only(CellType.SCORE, CellType.TIME) or is_mangled_score:
        columns.ask(column, "looks like a score", ("score", "points", ONE_GAME))
    # A known column may resemble a winner by chance: a venue can be the home side's name, and a group can be A or B.
    elif (repeated > 1 or (marks_who_won and not has_result)) if explained else (repeated or marks_who_won):
        columns.ask(column, "looks like who won", ("winner", "loser", "outcome"))
    elif explained:
        return
    elif CellType.NUMBER in column.types:
        if headed_as_a_score or (not has_result and (column.side or score_columns.could_be_figures(column))):
            columns.ask(column, "looks like a score", ("games_a", "games_b", "points_a", "points_b", "outcome"))
    elif headed_as_a_score:
        columns.ask(column, "has cells that do not fit its heading", ("score", "outcome", "status"))
    elif side_columns.resembles_sides(column, sides) or (column.heading and not column.mostly(_is_code)):
        columns.ask(column, "looks like names", _NAME_FIELDS)


def _is_code(cell: str) -> bool:
    return len(cell) < 4 and cell.isupper()
