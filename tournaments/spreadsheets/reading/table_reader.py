"""Reads a file into lines: chooses the sheet, detects the table's shape, and finds the headings."""

from collections.abc import Mapping, Sequence
from functools import partial
from hashlib import blake2b

from core.errors import Invalid
from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.files import workbooks
from tournaments.spreadsheets.reading.files.text_files import read_text
from tournaments.spreadsheets.reading.lines import SheetLayout, SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.structure import heading_rows, sections
from tournaments.spreadsheets.reading.structure.cross_tables import cross_table_lines, find_cross_table
from tournaments.spreadsheets.reading.structure.field_mapping import map_fields
from tournaments.spreadsheets.reading.values.cells import RawRow, text_key
from tournaments.spreadsheets.reading.wording import format_count, quote, shorten

_ALL_SHEETS = "*"
SHAPES = [("list", "A list, with one match a row"), ("cross-table", "A cross-table, with one match a cell")]


def check_file(content: bytes) -> None:
    """Refuse a file that is empty or too large, without parsing it."""
    limits.check_size(len(content))
    if not content.strip():
        raise Invalid("This file is empty.", "file")
    workbooks.check_unpacked_size(content)


def read_table(kind: str, content: bytes, report: ImportReport) -> list[SheetLine]:
    """Return a file's lines. If the file or its columns cannot be understood, return [] and say why in the report."""
    try:
        check_file(content)
        if workbooks.is_workbook(content):
            sheets = {name: rows for name, rows in workbooks.read_workbook(content).items() if rows}
        else:
            sheets = {"": read_text(content, partial(heading_rows.count_headings, kind))}
        if not any(sheets.values()):
            raise Invalid("This file is empty.")
        lines: list[SheetLine] = []
        for name in _choose_sheets(kind, sheets, report):
            lines += _read_sheet(kind, name if len(sheets) > 1 else "", sheets[name], report)
        limits.check_rows(len(lines))
    except Invalid as refusal:
        report.fault(refusal.message)
        return []
    if not (lines or report.fault_count or report.unanswered):
        report.fault("There are no rows below the headings.")
    return [] if report.columns_at_fault else lines


def _choose_sheets(kind: str, sheets: Mapping[str, list[RawRow]], report: ImportReport) -> list[str]:
    if len(sheets) == 1:
        return list(sheets)
    fitting = [name for name, rows in sheets.items() if _is_importable(kind, rows)]
    if len(fitting) > 1 and kind != "members":
        # A cross-table beside a list is most likely the same matches again.
        fitting = [name for name in fitting if not find_cross_table(sheets[name])] or fitting
    options = [(name, f"{shorten(name)} ({format_count(len(rows), 'row')})") for name, rows in sheets.items()]
    if len(fitting) > 1:
        options.insert(0, (_ALL_SHEETS, f"All of {shorten(', '.join(fitting))}"))
    answer = report.ask("sheet", "Which sheet should be read?", options, fitting[0] if len(fitting) == 1 else "")
    chosen = fitting if answer == _ALL_SHEETS else [answer] if answer else []
    for name in sheets.keys() - chosen if chosen else ():
        report.pass_over(f"Sheet {quote(name)}", "it was not chosen.")
    return chosen


def _is_importable(kind: str, rows: Sequence[RawRow]) -> bool:
    """Return whether the top of a sheet can be read as this kind of file, by its headings or its shape."""
    if not (heading_rows.find_recognised_row(kind, rows) or (kind != "members" and find_cross_table(rows))):
        return False
    top = [(number, list(cells)) for number, cells in rows[: 2 * limits.TOP_ROWS]]
    return bool(_read_sheet(kind, "", top, ImportReport()))


def _read_sheet(kind: str, sheet: str, rows: list[RawRow], report: ImportReport) -> list[SheetLine]:
    shape = report.answers.get("shape")
    if kind != "members" and shape != "list":
        if table := find_cross_table(rows, insist=shape == "cross-table"):
            report.shape, report.heading_row = "cross-table", table.top[0]
            report.headings_digest = _hash_headings(table.top[1])
            return list(cross_table_lines(table, sheet, rows, report))
        if shape == "cross-table":
            raise Invalid("No cross-table was found. List the sides down the left, with a blank or X on the diagonal.")

    top = heading_rows.choose_heading_row(kind, rows, report)
    headings, first = heading_rows.read_headings(kind, rows, top)
    if not report.columns:
        report.heading_row = top
    report.headings_digest = _hash_headings(headings) if top else ""
    layout = SheetLayout(sheet, headings or [""] * max(len(cells) for _, cells in rows))
    body = sections.extract_records(kind, layout, rows, first, top, report)
    if not body:
        return []
    lines = map_fields(kind, layout, body, top, report)
    return sections.drop_group_titles(lines, report) if kind == "members" else lines


def _hash_headings(headings: Sequence[str]) -> str:
    """Return a hash of the headings. It starts with a letter, as SQLite reads a JSON string of digits as a number."""
    return "h" + blake2b(ascii(",".join(map(text_key, headings)).rstrip(",")).encode(), digest_size=8).hexdigest()
