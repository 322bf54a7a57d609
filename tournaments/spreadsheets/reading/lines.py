"""Gives access to a table's rows by field name, and records each row's faults in the report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from core.errors import Invalid
from tournaments.spreadsheets.reading.report import MAX_BAD_ROWS, ImportReport
from tournaments.spreadsheets.reading.wording import make_printable, shorten

T = TypeVar("T")

_LONGEST_CELL_KEPT = 500


@dataclass(eq=False)
class SheetLayout:
    """What the rows of one table share: the headings, and which column holds which field."""

    #: The sheet's name, which is empty if the file has only one sheet.
    sheet: str
    headings: list[str]
    #: Each field's index in a line's cells.
    columns: dict[str, int] = field(default_factory=dict)
    #: The indexes of the columns that each hold one game's points.
    game_columns: Sequence[int] = ()
    #: For each moved or derived column, its index and heading in the sheet, or None if the sheet has no such column.
    origins: dict[int, tuple[int, str] | None] = field(default_factory=dict)
    #: Whether side A is always the winner, as in a sheet with Winner and Loser columns.
    by_winner: bool = False
    #: Whether the score's first figure is side B's.
    b_scores_first: bool = False
    #: Whether the score's heading says that it counts games, and not points.
    counts_games: bool = False
    #: Whether a table of this shape may list each match twice, once for each side.
    may_repeat: bool = False
    is_cross_table: bool = False

    def heading(self, name: str) -> str:
        return self.headings[self.columns[name]] if name in self.columns else ""

    def add_column(self, heading: str, origin: int | None = None) -> int:
        """Add the heading of a column that is derived from the column at `origin`, and return the new index."""
        self.origins[len(self.headings)] = None if origin is None else (origin, self.headings[origin])
        self.headings.append(heading)
        return len(self.headings) - 1

    def row_name(self, number: int) -> str:
        return f"Sheet “{shorten(self.sheet)}”, row {number}" if self.sheet else f"Row {number}"

    def column_name(self, index: int) -> str:
        """Return words such as "column D (games a)", or nothing for a cell that has no column in the sheet."""
        origin = self.origins.get(index, (index, "".join(self.headings[index : index + 1])))
        if origin is None:
            return ""
        return f"column {column_letter(origin[0])}{f' ({shorten(origin[1], 30)})' if origin[1] else ''}"


@dataclass(slots=True, eq=False)
class SheetLine:
    """One row of a table. `line["date"]` gives a field's cell, or "" if the file lacks that field."""

    layout: SheetLayout
    number: int
    #: The list has at least one cell for each of the layout's headings.
    cells: list[str]
    report: ImportReport
    #: Once the row has a fault, this is its copy in `report.bad_rows`, with the fault messages in a last cell.
    _bad_row: list[str] | None = None

    def __getitem__(self, name: str) -> str:
        index = self.layout.columns.get(name)
        return "" if index is None else self.cells[index]

    def __setitem__(self, name: str, text: str) -> None:
        self.cells[self.layout.columns[name]] = text

    def has(self, name: str) -> bool:
        return name in self.layout.columns

    @property
    def at_fault(self) -> bool:
        return self._bad_row is not None

    def column(self, name: str | int | None) -> str:
        index = self.layout.columns.get(name) if isinstance(name, str) else name
        return "" if index is None else self.layout.column_name(index)

    def where(self, name: str | int | None = None) -> str:
        """Return words such as "Row 7, column D (games a)"."""
        return ", ".join(filter(None, [self.layout.row_name(self.number), self.column(name)]))

    def fault(self, name: str | int | None, cause: str) -> None:
        report, message = self.report, f"{self.where(name)}: {cause}"
        report.fault(message, of_a_row=True)
        if self._bad_row is not None:
            self._bad_row[-1] += f" {message}"
            return
        report.bad_row_count += 1
        self._bad_row = [message]
        if report.bad_row_count <= MAX_BAD_ROWS:
            self._bad_row[:0] = _storable_cells(self.cells)
            headings = [*_storable_cells(self.layout.headings), "fault"]
            report.bad_rows += [self._bad_row] if headings in report.bad_rows else [headings, self._bad_row]

    def pass_over(self, why: str) -> None:
        self.report.pass_over(self.where("score" if self.layout.is_cross_table else None), why)

    def read(self, name: str, parse: Callable[[str], T]) -> T | None:
        """Parse a field's cell. Return None if the cell is empty, or if `parse` refuses it, which records a fault."""
        index = self.layout.columns.get(name)
        try:
            return parse(text) if index is not None and (text := self.cells[index]) else None
        except Invalid as refusal:
            self.fault(name, refusal.message)
            return None


def column_letter(index: int) -> str:
    from openpyxl.utils import get_column_letter  # openpyxl is slow to load, and most processes never need it.

    return get_column_letter(min(index + 1, 16384))


def _storable_cells(cells: Sequence[str]) -> list[str]:
    return [make_printable(cell[:_LONGEST_CELL_KEPT]) for cell in cells]
