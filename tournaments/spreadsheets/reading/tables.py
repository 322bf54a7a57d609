"""Finding the table in a file: its sheet, its headings, and the rows below them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

from openpyxl.utils import get_column_letter

from tournaments.errors import Invalid
from tournaments.spreadsheets.reading import limits, workbooks
from tournaments.spreadsheets.reading.headings import BY_KIND, lacking, match_headings, plain
from tournaments.spreadsheets.reading.report import Column, Report, counted, quoted, shortened
from tournaments.spreadsheets.reading.text_files import read_text
from tournaments.spreadsheets.reading.workbooks import Row

T = TypeVar("T")

MOST_COLUMNS = 100
_ALL_SHEETS = "*"
#: A row of dashes or the like only divides the table.
_NOT_A_RULE = re.compile(r"[^-–—_=*`~.\s]")
_TOTAL = re.compile(r"(grand |sub-?)?totals?:?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    #: Empty where the file has only one.
    sheet: str
    headings: Sequence[str]
    columns: dict[str, int]

    @cached_property
    def by_winner(self) -> bool:
        """Whether side A is whoever won."""
        index = self.columns.get("side_a", len(self.headings))
        return index < len(self.headings) and "winner" in plain(self.headings[index])


@dataclass(slots=True)
class Line:
    """One row of the table. Its cells are read by field, and one that the file lacks is empty."""

    layout: Layout
    number: int
    cells: list[str]
    report: Report
    at_fault: bool = False

    def __getitem__(self, field: str) -> str:
        index = self.layout.columns.get(field)
        return "" if index is None or index >= len(self.cells) else self.cells[index]

    def has(self, field: str) -> bool:
        return field in self.layout.columns

    def where(self, field: str | int | None = None) -> str:
        """Such as "Row 7, column D (games a)"."""
        sheet, headings = self.layout.sheet, self.layout.headings
        place = f"Sheet {quoted(sheet)}, row {self.number}" if sheet else f"Row {self.number}"
        index = self.layout.columns.get(field) if isinstance(field, str) else field
        if index is None:
            return place
        heading = f" ({shortened(headings[index], 30)})" if index < len(headings) and headings[index] else ""
        return f"{place}, column {get_column_letter(min(index + 1, 16384))}{heading}"

    def fault(self, field: str | int | None, cause: str) -> None:
        self.at_fault = True
        self.report.fault(f"{self.where(field)}: {cause}")

    def read(self, field: str, parse: Callable[[str], T]) -> T | None:
        """None for an empty cell, or for one that `parse` refuses, which is then a fault."""
        try:
            return parse(text) if (text := self[field]) else None
        except Invalid as refusal:
            self.fault(field, refusal.message)
            return None


def check_file(content: bytes) -> None:
    """The refusals that need no reading."""
    limits.check_size(len(content))
    if not content.strip():
        raise Invalid("This file is empty.", "file")
    workbooks.check_unpacked_size(content)


def read_table(kind: str, content: bytes, report: Report) -> list[Line]:
    """No lines if the file, or its columns, could not be made out. The report then says why."""
    try:
        check_file(content)
        if workbooks.is_workbook(content):
            sheets = {name: rows for name, rows in workbooks.read_workbook(content).items() if rows}
        else:
            sheets = {"": read_text(content, report, partial(_recognised, kind))}
        if not any(sheets.values()):
            raise Invalid("This file is empty.")
        lines: list[Line] = []
        for name in _chosen(kind, sheets, report):
            lines += _lines(kind, name if len(sheets) > 1 else "", sheets[name], report)
        limits.check_rows(len(lines))
    except Invalid as refusal:
        report.fault(refusal.message)
        return []
    if not lines and report.is_clear:
        report.fault("There are no rows below the headings.")
    return [] if report.columns_at_fault else lines


def _recognised(kind: str, cells: Sequence[str]) -> int:
    return len(match_headings(kind, cells[:MOST_COLUMNS]))


def _heading_row(kind: str, rows: Sequence[Row]) -> Row | None:
    """Of the rows that look most like headings, the last of a run, since a title may be just "Members"."""
    counts = [_recognised(kind, cells) for _, cells in rows[: limits.TOP_ROWS]]
    best = counts.index(max(counts))
    while counts[best : best + 2] == [1, 1]:
        best += 1
    return rows[best] if counts[best] else None


def _chosen(kind: str, sheets: dict[str, list[Row]], report: Report) -> list[str]:
    headed = {name: row[1] for name, rows in sheets.items() if (row := _heading_row(kind, rows))}
    fitting = [name for name, cells in headed.items() if not lacking(kind, match_headings(kind, cells), by_winner=True)]
    if len(sheets) == 1:
        return list(sheets)
    options = [(name, f"{shortened(name)} ({counted(len(rows), 'row')})") for name, rows in sheets.items()]
    if len(fitting) > 1:
        options.insert(0, (_ALL_SHEETS, f"All of {shortened(', '.join(fitting))}"))
    answer = report.ask("sheet", "Which sheet should be read?", options, fitting[0] if len(fitting) == 1 else "")
    return fitting if answer == _ALL_SHEETS else [answer] if answer else []


def _lines(kind: str, sheet: str, rows: list[Row], report: Report) -> Iterator[Line]:
    if re.fullmatch(r"[0-9]{1,6}", told := report.answers.get("heading-row", "")):
        top = int(told)
    elif found := _heading_row(kind, rows):
        top = found[0]
    else:
        text = f"Does row {rows[0][0]}, {quoted(', '.join(filter(None, rows[0][1])))}, hold the headings?"
        top = 0 if report.ask("headed", text, [("yes", "Yes"), ("no", "No, there are none")]) == "no" else rows[0][0]
    headings = next((cells for number, cells in rows if number == top), [])
    body = [row for row in rows if row[0] > top and row[1] != headings]
    layout = _layout(kind, sheet, top, headings, body, report)
    if report.columns_at_fault:
        return
    for number, cells in body:
        line = Line(layout, number, cells, report)
        if _is_a_total(line, last=number == body[-1][0]):
            report.notes.append(f"{line.where()} looks like a total, and is left out.")
        elif headings and any(cells[len(headings) :]):
            line.fault(len(headings), "there is no heading for this cell. Put a name with a comma in double quotes.")
        elif any(_NOT_A_RULE.search(cells[index]) for index in layout.columns.values() if index < len(cells)):
            yield line


def _is_a_total(line: Line, last: bool) -> bool:
    return (
        (last or line.has("side_b")) and not line["side_b"] and bool(_TOTAL.fullmatch(next(filter(None, line.cells))))
    )


def _layout(kind: str, sheet: str, top: int, headings: list[str], body: Sequence[Row], report: Report) -> Layout:
    fields = BY_KIND[kind]
    width = min(MOST_COLUMNS, max([len(headings), *(len(cells) for _, cells in body[: limits.TOP_ROWS])]))
    found = match_headings(kind, headings[:width])
    for index in range(width):
        if (told := report.answers.get(f"column-{index}")) is not None:
            found = {name: kept for name, each in found.items() if (kept := [at for at in each if at != index])}
            found |= {told: [*found.get(told, ()), index]} if told in fields else {}
    layout = Layout(sheet, headings, {name: indexes[0] for name, indexes in found.items()})

    problems = [
        f"columns {' and '.join(get_column_letter(at + 1) for at in indexes)} are both {quoted(fields[name].label)}."
        for name, indexes in found.items()
        if len(indexes) > 1
    ]
    if missing := lacking(kind, found, by_winner=layout.by_winner):
        problems.append(f"no column is headed {', '.join(map(quoted, missing))}.")
    for problem in problems:
        Line(layout, top or 1, [], report).fault(None, problem)
    if not report.columns:
        read_as = {index: name for name, indexes in found.items() for index in indexes}
        for index in range(width):
            examples = [shortened(cells[index], 24) for _, cells in body[:20] if cells[index : index + 1] > [""]][:3]
            heading = shortened(headings[index], 40) if index < len(headings) else ""
            if heading or examples:
                letter = get_column_letter(index + 1)
                report.columns.append(Column(index, letter, heading, read_as.get(index, ""), examples))
        report.heading_row = top
    report.columns_at_fault |= bool(problems)
    return layout
