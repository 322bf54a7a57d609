"""The rows of CSV, TSV and pasted text."""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

import charset_normalizer

from core.errors import Invalid
from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.values.cells import RawRow

_SEPARATORS = "\t;,|"
_NOT_A_SPREADSHEET = "This is not a spreadsheet. Give an XLSX or ODS file, or a CSV file in UTF-8."


def read_text(content: bytes, recognised: Callable[[Sequence[str]], int]) -> list[RawRow]:
    """Return the rows that are not empty. `recognised` counts the headings in a row, which settles the separator."""
    decoded = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    text = str(decoded).rstrip("\x1a")
    if decoded is None or text.startswith(("%PDF", "{\\rtf", "<")) or text.count("\0", 0, 2000) > 2:
        raise Invalid(_NOT_A_SPREADSHEET, "file")
    if told := re.match(r'"?sep=(.)"?\1*(\r\n|\r|\n)', text, re.IGNORECASE):
        # Excel hides this line, so it is not counted as a row.
        text, separators = text[told.end() :], told[1].replace('"', ",").replace("\r", ",")
    else:
        separators = _SEPARATORS
    top = text[:100_000]
    rows, cells = [], 0
    for row in _rows(text, max(separators, key=lambda each: _fit(top, each, recognised))):
        rows.append(row)
        cells += len(row[1])
        limits.check_rows(len(rows) - limits.TOP_ROWS, cells)
    return rows


def _fit(text: str, separator: str, recognised: Callable[[Sequence[str]], int]) -> tuple[int, int]:
    """Return how many headings this separator reveals, and then how many rows it cuts into equal parts."""
    rows: list[list[str]] = []
    with suppress(Invalid):
        rows.extend(cells for _, cells in islice(_rows(text, separator), limits.TOP_ROWS))
    headings = max(rows, key=recognised, default=[])
    if recognised(headings):
        return recognised(headings), sum(len(row) == len(headings) for row in rows)
    return 0, max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _rows(text: str, separator: str) -> Iterator[RawRow]:
    lines: list[str] = []

    def remembered() -> Iterator[str]:
        for line in io.StringIO(text, newline=""):
            lines.append(line)
            yield line

    number = 1
    try:
        for cells in csv.reader(remembered(), delimiter=separator, skipinitialspace=True):
            if len(lines) > 1:
                # A stray quotation mark would otherwise swallow the rows below it without a word.
                list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
            if any(cells) and any(cells := [sys.intern(cell.strip()) for cell in cells]):
                yield number, cells
            number += 1
            lines.clear()
    except csv.Error as error:
        cause = "a quotation mark is opened and never closed" if len(lines) > 1 else "a cell is too long to read"
        raise Invalid(f"Row {number}: {cause}.", "file") from error
