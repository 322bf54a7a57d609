"""CSV, TSV and pasted rows: which encoding, which separator, and then the rows."""

import codecs
import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from tournaments.errors import Invalid
from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.report import Report, quoted
from tournaments.spreadsheets.reading.workbooks import Row

_MARKS = {codecs.BOM_UTF32_LE: "utf-32", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_OLD_ENCODINGS = {
    "cp1252": "Windows, Western",
    "mac_roman": "Macintosh",
    "cp850": "MS-DOS",
    "cp1250": "Windows, Central European",
    "cp1251": "Windows, Cyrillic",
}
#: What another encoding looks like when read as Windows-1252.
_GARBLED = re.compile(
    r"\ufffd|[a-z][À-ÖØ-ÞŽŠŒŸ]|[ÃÂ][^\x00-\x7fÀ-ÿ]|[À-ÿ]{4}|[A-Za-z][\u201aƒ„†‡\u02c6‰\u2039\u02dc\u203a¡-¥§³¹]"
)
_SEPARATORS = "\t;,|"
_NOT_A_SPREADSHEET = "This is not a spreadsheet. Give a CSV, TSV, XLSX or ODS file."


def read_text(content: bytes, report: Report, recognised: Callable[[Sequence[str]], int]) -> list[Row]:
    """The rows that are not empty. `recognised` counts the headings in a row, which settles the separator."""
    text = _decoded(content, report).lstrip("\ufeff").rstrip("\x1a")
    if text.startswith(("%PDF", "{\\rtf", "<")) or text.count("\0", 0, 2000) > 2:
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


def _decoded(content: bytes, report: Report) -> str:
    encoding = next((name for mark, name in _MARKS.items() if content.startswith(mark)), None)
    if encoding is None and len(top := content[:200]) > 3:
        halves = {"utf-16-le": top[1::2], "utf-16-be": top[::2]}
        encoding = next((name for name, half in halves.items() if half.count(0) > 0.7 * len(half)), None)
    try:
        return content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or b"\0" in content[:2000]:
            raise Invalid(_NOT_A_SPREADSHEET, "file") from error

    western = content.decode("cp1252", "replace")
    if garbled := _GARBLED.search(western):
        start = max(western.rfind(each, 0, garbled.start()) for each in ",;\t\r\n") + 1
        sample = re.split(rb"[,;\t\r\n]", content[start : start + 200])[0]
        options = [
            (name, f"{quoted(sample.decode(name, 'replace'))} ({kind})") for name, kind in _OLD_ENCODINGS.items()
        ]
        text = "This file is not in UTF-8, so its accents can be read in several ways. Which is right?"
        return content.decode(report.ask("encoding", text, options) or "cp1252", "replace")
    report.notes.append("The file was read as Windows-1252. If its accents look wrong, save it as CSV UTF-8.")
    return western


def _fit(text: str, separator: str, recognised: Callable[[Sequence[str]], int]) -> tuple[int, int]:
    """How many headings this separator reveals, and then how many rows it cuts into equal parts."""
    rows: list[list[str]] = []
    with suppress(Invalid):
        rows.extend(cells for _, cells in islice(_rows(text, separator), limits.TOP_ROWS))
    headings = max(rows, key=recognised, default=[])
    if recognised(headings):
        return recognised(headings), sum(len(row) == len(headings) for row in rows)
    return 0, max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _rows(text: str, separator: str) -> Iterator[Row]:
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
