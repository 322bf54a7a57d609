"""Writes a table as CSV or XLSX, so that a spreadsheet shows each value as meant and never runs it as a formula."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from itertools import chain, islice
from typing import NamedTuple, TypeAlias

from tournaments.spreadsheets.reading.values.cells import escape_formulas, unescape_formulas

#: A datetime must already be in the time zone in which it is to be shown. A Decimal is shown with all its places.
CellValue: TypeAlias = str | int | float | Decimal | datetime | date | None

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Verbatim(str):
    """A text, such as a phone number, that a spreadsheet must not read as a quantity even if it is all digits."""


class ExportTable(NamedTuple):
    title: str
    headings: Sequence[str]
    rows: Iterable[Sequence[CellValue]]


def write_csv(table: ExportTable) -> bytes:
    """Return a table as CSV in UTF-8, with the byte-order mark that Excel needs to read accents."""
    text = io.StringIO()
    csv.writer(text).writerows([_csv_value(value) for value in row] for row in chain([table.headings], table.rows))
    return text.getvalue().encode("utf-8-sig")


def write_xlsx(table: ExportTable) -> bytes:
    # openpyxl also loads NumPy, and together they would add a fifth to the start-up of every process.
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook, rows = Workbook(write_only=True), iter(table.rows)
    sheet, top = workbook.create_sheet(table.title), list(islice(rows, 200))
    for index, column in enumerate(zip(table.headings, *top, strict=True), 1):
        width = max(len(str(_csv_value(value))) for value in column)
        sheet.column_dimensions[get_column_letter(index)].width = min(width, 50) + 3
    sheet.freeze_panes = "A2"

    def cell(value: CellValue, bold: bool = False) -> object:
        if isinstance(value, datetime):
            if _is_ambiguous(value):
                return _csv_value(value)
            return value.replace(tzinfo=None, microsecond=0) if value.time() != time() else value.date()
        if isinstance(value, Decimal):
            number_cell, places = WriteOnlyCell(sheet), len(str(value).partition(".")[2])
            number_cell.value = value
            number_cell.number_format = f"#,##0.{'0' * places}".rstrip(".")
            return number_cell
        if not isinstance(value, str):
            return value
        text = _NOT_IN_XML.sub("", value)
        # A text cell needs no escaping, unless it has apostrophes that an import would mistake for escapes.
        text = text if unescape_formulas(text) == text else escape_formulas(text)
        if not (bold or text.startswith(("=", "#"))):
            return text or None
        text_cell = WriteOnlyCell(sheet, text)
        text_cell.data_type, text_cell.font = "s", Font(name="Calibri", size=11, bold=bold)
        return text_cell

    sheet.append([cell(heading, bold=True) for heading in table.headings])
    for row in chain(top, rows):
        sheet.append([cell(value) for value in row])
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


WRITERS: dict[str, Callable[[ExportTable], bytes]] = {"csv": write_csv, "xlsx": write_xlsx}


def _csv_value(value: CellValue) -> object:
    if isinstance(value, datetime):
        if _is_ambiguous(value):
            return value.isoformat(" ", "seconds")
        return f"{value:%Y-%m-%d}" if value.time() == time() else f"{value:%Y-%m-%d %H:%M:%S}"
    # A spreadsheet would drop a leading zero, and round twelve digits or more into scientific notation.
    if isinstance(value, Verbatim) and re.fullmatch(r"0[\d.]+|\d{12,}", value):
        return f"'{value}"
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return escape_formulas(value) if isinstance(value, str) else "" if value is None else value


def _is_ambiguous(moment: datetime) -> bool:
    """Return whether a time is in the hour that comes twice when the clocks go back."""
    return moment.replace(fold=0).utcoffset() != moment.replace(fold=1).utcoffset()
