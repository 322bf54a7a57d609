"""One row of a table, whose cells are read by field."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from openpyxl.utils import get_column_letter

from core.errors import Invalid
from tournaments.spreadsheets.reading.report import MAX_BAD_ROWS, ImportReport
from tournaments.spreadsheets.reading.wording import make_printable, shorten

T = TypeVar("T")

FAULT_HEADING = "fault"
_LONGEST_CELL_KEPT = 500


@dataclass(eq=False)
class SheetLayout:
    """What the rows of one table have in common."""

    #: Empty where the file has only one.
    sheet: str
    headings: list[str]
    #: Each field's place among a line's cells.
    columns: dict[str, int] = field(default_factory=dict)
    #: The places of columns that each hold one game's points.
    game_columns: Sequence[int] = ()
    #: For a cell that was moved or derived: the sheet's own column and its heading, or None if it has no column.
    origins: dict[int, tuple[int, str] | None] = field(default_factory=dict)
    #: Whether side A is whoever won.
    by_winner: bool = False
    #: Whether the score's first figure is side B's.
    b_scores_first: bool = False
    #: Whether a heading or a person says that the score counts games.
    counts_games: bool = False
    #: Whether a table of this shape may list each match twice, once for each side.
    may_repeat: bool = False
    is_cross_table: bool = False

    def heading(self, name: str) -> str:
        return self.headings[self.columns[name]] if name in self.columns else ""

    def add_column(self, heading: str, origin: int | None = None) -> int:
        """Add a heading for cells that are derived from others, and return its place."""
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
    """A field that the file lacks is read as an empty cell."""

    layout: SheetLayout
    number: int
    #: At least as many as the layout has headings.
    cells: list[str]
    report: ImportReport
    #: The row as the report keeps it to be mended, once it has a fault.
    _kept: list[str] | None = None

    def __getitem__(self, name: str) -> str:
        index = self.layout.columns.get(name)
        return "" if index is None else self.cells[index]

    def __setitem__(self, name: str, text: str) -> None:
        self.cells[self.layout.columns[name]] = text

    def has(self, name: str) -> bool:
        return name in self.layout.columns

    @property
    def at_fault(self) -> bool:
        return self._kept is not None

    def column(self, name: str | int | None) -> str:
        index = self.layout.columns.get(name) if isinstance(name, str) else name
        return "" if index is None else self.layout.column_name(index)

    def where(self, name: str | int | None = None) -> str:
        """Return words such as "Row 7, column D (games a)"."""
        return ", ".join(filter(None, [self.layout.row_name(self.number), self.column(name)]))

    def fault(self, name: str | int | None, cause: str) -> None:
        report, message = self.report, f"{self.where(name)}: {cause}"
        report.fault(message, of_a_row=True)
        if self._kept is not None:
            self._kept[-1] += f" {message}"
            return
        report.bad_row_count += 1
        self._kept = [message]
        if report.bad_row_count <= MAX_BAD_ROWS:
            self._kept[:0] = _keepable(self.cells)
            headings = [*_keepable(self.layout.headings), FAULT_HEADING]
            report.bad_rows += [self._kept] if headings in report.bad_rows else [headings, self._kept]

    def pass_over(self, why: str) -> None:
        self.report.pass_over(self.where("score" if self.layout.is_cross_table else None), why)

    def read(self, name: str, parse: Callable[[str], T]) -> T | None:
        """Return None for an empty cell, or for one that `parse` refuses, which is then a fault."""
        try:
            return parse(text) if (text := self[name]) else None
        except Invalid as refusal:
            self.fault(name, refusal.message)
            return None


def column_letter(index: int) -> str:
    return get_column_letter(min(index + 1, 16384))


def _keepable(cells: Sequence[str]) -> list[str]:
    return [make_printable(cell[:_LONGEST_CELL_KEPT]) for cell in cells]
