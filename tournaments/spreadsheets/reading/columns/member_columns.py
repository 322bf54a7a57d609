"""Which column of a member list is which."""

import re

from tournaments.spreadsheets.reading.columns.assignment import ColumnAssignment, has_weak_heading
from tournaments.spreadsheets.reading.columns.profiles import (
    CellType,
    ColumnProfile,
    cell_types,
    is_full_name,
    is_single_name,
)
from tournaments.spreadsheets.reading.values.cells import parse_number

_NAMES = ("name", "first_name", "last_name")
_PHONE = re.compile(r"\+\d[\d ()-]{8,}|\(?0\d{2,4}\)?[ -]\d[\d -]{5,}|\(?\d{3}\)?[ -]\d{3}-\d{4}")
#: A grade below this is on some other scale than a rating.
_LEAST_RATING = 400


def assign_member_columns(columns: ColumnAssignment) -> None:
    for name in ("first_name", "last_name"):
        columns.take_headed(name, _holds_names)
    in_parts = {"first_name", "last_name"} <= columns.found.keys()
    columns.take_headed("name", lambda each: _holds_names(each) and not (in_parts and has_weak_heading(each)))
    columns.take_headed("email", lambda each: each.fits(CellType.EMAIL))
    columns.take_headed("rating", _holds_ratings)
    columns.take_headed("number", _holds_membership_numbers)
    columns.take_headed("bot", lambda each: each.fits(CellType.WORDS) and CellType.YES_NO not in each.looks)

    columns.take("email", next((each for each in columns.free if CellType.EMAIL in each.looks), None))
    if not columns.found.keys() & set(_NAMES):
        unexplained = [each for each in columns.free if each.values and _holds_names(each) and each.noun != "other"]
        columns.take("name", unexplained[0] if len(unexplained) == 1 else None)

    for name, looks in (("email", CellType.EMAIL), ("rating", CellType.NUMBER), ("bot", CellType.WORDS)):
        for column in columns.headed(name):
            columns.doubt(name, column, looks)
    if not columns.found.keys() & set(_NAMES):
        for column in columns.headed("name"):
            columns.doubt("name", column, CellType.WORDS)
    columns.ask_about_twins()
    for column in [each for each in columns.free if _looks_like_names(each, columns)]:
        columns.ask(column, "looks like names", _NAMES)


def _holds_names(column: ColumnProfile) -> bool:
    says_yes_or_no = CellType.YES_NO in column.looks and len(column.values) > 1
    return column.fits(CellType.WORDS) and not says_yes_or_no


def _holds_ratings(column: ColumnProfile) -> bool:
    if not has_weak_heading(column):
        return column.fits(CellType.NUMBER)
    return column.share(lambda cell: CellType.NUMBER in cell_types(cell) and parse_number(cell) >= _LEAST_RATING) > 0.5


def _holds_membership_numbers(column: ColumnProfile) -> bool:
    if column.share(_PHONE.fullmatch) > 0.5 or CellType.EMAIL in column.looks:
        return False
    return not column.values or column.share(lambda cell: any(map(str.isdigit, cell))) > 0.5


def _looks_like_names(column: ColumnProfile, columns: ColumnAssignment) -> bool:
    if not column.values or not _holds_names(column) or CellType.WEEKDAY in column.looks:
        return False
    if column.heading:
        return column.noun in (*_NAMES, "middle_name")
    names = [each for name, each in columns.found.items() if name in _NAMES]
    lacks_surnames = len(names) < 2 and not any(each.share(is_full_name) > 0.5 for each in names)
    return column.share(is_full_name) > 0.5 or (lacks_surnames and column.share(is_single_name) > 0.5)
