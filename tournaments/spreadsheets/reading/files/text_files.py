"""Reads the rows of CSV, TSV and pasted text."""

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


def read_text(content: bytes, count_headings: Callable[[Sequence[str]], int]) -> list[RawRow]:
    """Return the non-empty rows. The separator is the one under which `count_headings` finds the most headings."""
    readings = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"])
    # `best()` marks a text down for symbols, and would read a true minus sign in UTF-8 as three Windows-1252 letters.
    decoded = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    text = str(decoded).rstrip("\x1a")
    if decoded is None or text.startswith(("%PDF", "{\\rtf", "<")) or text.count("\0", 0, 2000) > 2:
        raise Invalid(_NOT_A_SPREADSHEET, "file")
    if declared := re.match(r'"?sep=(.)"?\1*(\r\n|\r|\n)', text, re.IGNORECASE):
        # Excel hides this line, so it is not counted as a row.
        text, separators = text[declared.end() :], declared[1].replace('"', ",").replace("\r", ",")
    else:
        separators = _SEPARATORS
    separator = max(separators, key=lambda candidate: _rate_separator(text[:100_000], candidate, count_headings))
    rows, cells = [], 0
    for row in _split_rows(text, separator):
        rows.append(row)
        cells += len(row[1])
        limits.check_rows(len(rows) - limits.TOP_ROWS, cells)
    return rows


def _rate_separator(text: str, separator: str, count_headings: Callable[[Sequence[str]], int]) -> tuple[int, int]:
    """Rate a separator by the headings that it reveals, and then by how many rows it splits into equal widths."""
    rows: list[list[str]] = []
    with suppress(Invalid):
        rows.extend(cells for _, cells in islice(_split_rows(text, separator), limits.TOP_ROWS))
    headings = max(rows, key=count_headings, default=[])
    if count_headings(headings):
        return count_headings(headings), sum(len(row) == len(headings) for row in rows)
    return 0, max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _split_rows(text: str, separator: str) -> Iterator[RawRow]:
    lines: list[str] = []

    def recorded_lines() -> Iterator[str]:
        for line in io.StringIO(text, newline=""):
            lines.append(line)
            yield line

    number = 1
    try:
        for cells in csv.reader(recorded_lines(), delimiter=separator, skipinitialspace=True):
            if len(lines) > 1:
                # The strict reader refuses an unclosed quotation mark, which would silently swallow the rows below.
                list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
            if any(cells) and any(cells := [sys.intern(cell.strip()) for cell in cells]):
                yield number, cells
            number += 1
            lines.clear()
    except csv.Error as error:
        cause = "a quotation mark is opened and never closed" if len(lines) > 1 else "a cell is too long to read"
        raise Invalid(f"Row {number}: {cause}.", "file") from error
