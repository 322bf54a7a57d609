"""Assigns the columns of a member list to fields."""

import re

from tournaments.spreadsheets.reading.columns.assignment import ColumnAssignment
from tournaments.spreadsheets.reading.columns.profiles import CellType, ColumnProfile, cell_types
from tournaments.spreadsheets.reading.values.cells import is_full_name, is_single_name, parse_number

_NAMES = ("name", "first_name", "last_name")
_PHONE = re.compile(r"\+\d[\d ()-]{8,}|\(?0\d{2,4}\)?[ -]\d[\d -]{5,}|\(?\d{3}\)?[ -]\d{3}-\d{4}")
#: Under a vague heading such as "Grade", numbers below this are on some other scale, and are not ratings.
_MIN_RATING = 400


def assign_member_columns(columns: ColumnAssignment) -> None:
    for name in ("first_name", "last_name"):
        columns.assign_by_heading(name, _holds_names)
    in_parts = {"first_name", "last_name"} <= columns.assigned.keys()
    columns.assign_by_heading("name", lambda names: _holds_names(names) and not (in_parts and names.has_weak_heading))
    columns.assign_by_heading("email", lambda column: column.fits(CellType.EMAIL))
    columns.assign_by_heading("rating", _holds_ratings)
    columns.assign_by_heading("number", _holds_membership_numbers)
    _assign_phones(columns)
    columns.assign_by_heading("bot", lambda column: column.fits(CellType.WORDS) and CellType.YES_NO not in column.types)

    columns.assign("email", next((column for column in columns.unassigned if CellType.EMAIL in column.types), None))
    if not columns.assigned.keys() & set(_NAMES):
        unexplained = [column for column in columns.unassigned if column.values and _holds_names(column)]
        unexplained = [column for column in unexplained if column.noun != "other"]
        columns.assign("name", unexplained[0] if len(unexplained) == 1 else None)

    for name, types in (("email", CellType.EMAIL), ("rating", CellType.NUMBER), ("bot", CellType.WORDS)):
        for column in columns.with_heading(name):
            columns.assign_or_ask(name, column, types)
    if not columns.assigned.keys() & set(_NAMES):
        for column in columns.with_heading("name"):
            columns.assign_or_ask("name", column, CellType.WORDS)
    columns.ask_about_duplicates()
    for column in [column for column in columns.unassigned if _looks_like_names(column, columns)]:
        columns.ask(column, "looks like names", _NAMES)


def _assign_phones(columns: ColumnAssignment) -> None:
    """Take a column of mobile numbers first, and another column of numbers for the rows that have no mobile."""
    found = [column for column in columns.with_heading("mobile", "phone") if _holds_phones(column)]
    unnamed = [column for column in columns.unassigned if column.noun == "number" or not column.text]
    found += [column for column in unnamed if column.mostly(_PHONE.fullmatch)]
    for column in found:
        if not columns.assign("phone", column):
            columns.assign("second_phone", column)


def _holds_phones(column: ColumnProfile) -> bool:
    """Return whether a column's cells could be phone numbers. One headed "WhatsApp" may only say yes or no."""
    has_digits = [bool(re.search(r"(\d\D{0,3}){6}|\dE\+\d", cell)) for cell in column.values]
    return sum(has_digits) > len(has_digits) / 2 if column.has_weak_heading else any(has_digits) or not has_digits


def _holds_names(column: ColumnProfile) -> bool:
    says_yes_or_no = CellType.YES_NO in column.types and len(column.values) > 1
    return column.fits(CellType.WORDS) and not says_yes_or_no


def _holds_ratings(column: ColumnProfile) -> bool:
    if not column.has_weak_heading:
        return column.fits(CellType.NUMBER)
    return column.mostly(lambda cell: CellType.NUMBER in cell_types(cell) and parse_number(cell) >= _MIN_RATING)


def _holds_membership_numbers(column: ColumnProfile) -> bool:
    if column.mostly(_PHONE.fullmatch) or CellType.EMAIL in column.types:
        return False
    return not column.values or column.mostly(lambda cell: any(map(str.isdigit, cell)))


def _looks_like_names(column: ColumnProfile, columns: ColumnAssignment) -> bool:
    if not column.values or not _holds_names(column) or CellType.WEEKDAY in column.types:
        return False
    if column.heading:
        return column.noun in (*_NAMES, "middle_name")
    names = [other for name, other in columns.assigned.items() if name in _NAMES]
    lacks_surnames = len(names) < 2 and not any(other.mostly(is_full_name) for other in names)
    return column.mostly(is_full_name) or (lacks_surnames and column.mostly(is_single_name))
