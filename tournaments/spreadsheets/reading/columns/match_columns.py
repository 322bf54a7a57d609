"""Which column of a file of results or fixtures is which.

Headings whose cells fit them are believed first, and cells alone fill what is still needed. Last, a column that is
left over and looks like a score, a winner or a name is asked about.
"""

from itertools import islice

from tournaments.spreadsheets.reading.columns import score_columns, side_columns
from tournaments.spreadsheets.reading.columns.assignment import ColumnAssignment
from tournaments.spreadsheets.reading.columns.profiles import CellType, ColumnProfile
from tournaments.spreadsheets.reading.fields import ONE_GAME, WINNER_FIELDS
from tournaments.spreadsheets.reading.values import marks

_DETAILS = {"date": CellType.DATE, "time": CellType.TIME, **dict.fromkeys(("rated", "teams", "drawn"), CellType.YES_NO)}
_NAME_FIELDS = ("side_a", "partner_a", "side_b", "partner_b", "winner", "loser")
#: Headings that say what a column is, even in a kind of file that has no use for it.
_EXPLAINED = ("other", "venue", "status", "round", "division", "date", "time", "id", "rated", "teams", "drawn")
_MOST_REMARKS = 20_000


def assign_match_columns(columns: ColumnAssignment) -> None:
    _assign_details(columns)
    side_columns.assign_sides(columns)
    if not columns.found.keys() & {"side_a", "side_b", "loser"}:
        columns.take_headed("match", lambda each: CellType.BOTH_SIDES in each.looks)
    side_columns.guess_sides(columns)
    score_columns.assign_scores(columns)

    columns.take("date", next(filter(_holds_dates, columns.free), None))
    score_columns.guess_scores(columns)
    if "date" not in columns.found:
        # With no year, a date such as 14/1 looks like a score, so only its heading can say what it is.
        columns.take_headed("date", lambda each: each.share(lambda cell: "/" in cell) > 0.5)

    score_columns.resolve_doubtful_scores(columns)
    for name, looks in _DETAILS.items():
        for column in columns.headed(name):
            # A number under "Draw" is the odds on one.
            if CellType.WEEKDAY not in column.looks and name != "drawn":
                columns.doubt(name, column, looks)
    for column in columns.headed("player", "team", ""):
        if column.side in ("a", "b") and not column.fits(CellType.WORDS):
            columns.doubt(f"side_{column.side}", column, CellType.WORDS | CellType.NUMBER)
    columns.ask_about_twins()
    for column in [each for each in columns.free if each.values]:
        _ask_if_it_matters(columns, column)


def _assign_details(columns: ColumnAssignment) -> None:
    for name, looks in _DETAILS.items():
        columns.take(name, next((each for each in columns.headed(name) if each.fits(looks)), None))
    for name in ("round", "division"):
        columns.take_headed(
            name,
            lambda each: (
                not each.looks & (CellType.DATE | CellType.SCORE | CellType.BOTH_SIDES) or each.share(_is_a_round) > 0.5
            ),
        )
    columns.take_headed("venue", lambda each: each.fits(CellType.WORDS) and CellType.OUTCOME not in each.looks)
    columns.take("status", next(filter(_says_what_was_not_played, columns.free), None))


def _is_a_round(cell: str) -> bool:
    return any(word in cell.casefold() for word in ("round", "final", "week"))


def _says_what_was_not_played(column: ColumnProfile) -> bool:
    if not column.filled:
        return False
    if marks.parse_unplayed_remark(column.text):
        return column.fits(CellType.YES_NO)
    if column.noun != "status" and (column.heading or column.values):
        return False
    remarks = {cells[column.index] for _, cells in column.rows}
    return any(map(marks.parse_unplayed_remark, islice(filter(None, remarks), _MOST_REMARKS)))


def _holds_dates(column: ColumnProfile) -> bool:
    return column.is_only(CellType.DATE, CellType.SCORE) and (
        CellType.NUMBER not in column.looks or "date" in column.text.lower()
    )


def _ask_if_it_matters(columns: ColumnAssignment, column: ColumnProfile) -> None:
    sides = [each for name, each in columns.found.items() if name in _NAME_FIELDS]
    settled = score_columns.has_score(columns) or bool(columns.found.keys() & set(WINNER_FIELDS))
    headed_as_a_score = column.noun in score_columns.SCORE_NOUNS
    explained = column.noun in _EXPLAINED or (column.noun == "match" and CellType.WORDS not in column.looks)
    marks_who_won = column.is_only(CellType.OUTCOME, CellType.NUMBER | CellType.YES_NO)
    repeated = side_columns.count_repeated_sides(column, sides)

    if column.is_only(CellType.SCORE, CellType.TIME) or (
        headed_as_a_score and column.looks & (CellType.DATE | CellType.TIME)
    ):
        columns.ask(column, "looks like a score", ("score", "points", ONE_GAME))
    # A venue may always be the home side's name, and a group may be A or B.
    elif (repeated > 1 or (marks_who_won and not settled)) if explained else (repeated or marks_who_won):
        columns.ask(column, "looks like who won", ("winner", "loser", "outcome"))
    elif explained:
        return
    elif CellType.NUMBER in column.looks:
        if headed_as_a_score or (not settled and (column.side or score_columns.could_be_figures(column))):
            columns.ask(column, "looks like a score", ("games_a", "games_b", "points_a", "points_b", "outcome"))
    elif headed_as_a_score:
        columns.ask(column, "has cells that do not fit its heading", ("score", "outcome", "status"))
    elif side_columns.resembles_sides(column, sides) or (column.heading and not column.share(_is_a_code) > 0.5):
        columns.ask(column, "looks like names", _NAME_FIELDS)


def _is_a_code(cell: str) -> bool:
    return len(cell) < 4 and cell.isupper()
