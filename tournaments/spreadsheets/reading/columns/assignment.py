"""Tracks which column is assigned to which field while the detection rules run."""

from collections.abc import Callable, Sequence

from tournaments.spreadsheets.reading.columns.profiles import CellType, ColumnProfile, cell_types
from tournaments.spreadsheets.reading.fields import LABELS, ONE_GAME
from tournaments.spreadsheets.reading.lines import column_letter
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.wording import quote, shorten

#: The answer that leaves a column out.
UNUSED = "none"
#: In a column with no more values than this, cells that do not fit the heading are treated as typing mistakes.
_TOO_FEW_TO_JUDGE = 2


class ColumnAssignment:
    """Maps fields to columns. The organiser's answers are applied first, and no detection rule overrides them."""

    def __init__(self, kind: str, profiles: Sequence[ColumnProfile], report: ImportReport) -> None:
        self.kind, self.report = kind, report
        self.assigned: dict[str, ColumnProfile] = {}
        self.game_columns: list[ColumnProfile] = []
        self.unassigned = list(profiles)
        self.answered_fields: set[str] = set()
        self.problems: list[str] = []
        # This file's answers are applied first, so that they override answers remembered from earlier files.
        for column in sorted(profiles, key=lambda profile: f"column-{profile.index}" not in report.answers):
            if (answer := report.find_answer(f"column-{column.index}")) is not None:
                self._apply_answer(column, answer)
        for key in report.answers.keys() - {f"column-{column.index}" for column in profiles}:
            if key.startswith("column-") and not report.columns:
                self.problems.append(f"there is no {key}. The columns are numbered from 0 to {len(profiles) - 1}.")

    def _apply_answer(self, column: ColumnProfile, answer: str) -> None:
        labels, letter = LABELS[self.kind], column_letter(column.index)
        if self.assign(answer, column):
            self.answered_fields.add(answer)
            return
        self.unassigned.remove(column)
        if answer in self.assigned and f"column-{column.index}" in self.report.answers:
            other = column_letter(self.assigned[answer].index)
            self.problems.append(f"columns {other} and {letter} are both {quote(labels[answer])}.")
        elif answer not in ("", UNUSED, *labels):
            choices = ", ".join([*labels, UNUSED])
            self.problems.append(f"column {letter} cannot be {quote(answer)}. It can be {choices}.")

    def assign(self, name: str, column: ColumnProfile | None) -> bool:
        """Assign a column to a field if both are still unassigned, and return whether that was done."""
        if column is None or column not in self.unassigned or name in self.assigned or name not in LABELS[self.kind]:
            return False
        self.unassigned.remove(column)
        if name == ONE_GAME:
            self.game_columns.append(column)
        else:
            self.assigned[name] = column
        return True

    def with_heading(self, *nouns: str) -> list[ColumnProfile]:
        """Return the unassigned columns whose headings have one of these nouns, likeliest first and empty ones last."""
        columns = [column for column in self.unassigned if column.heading and column.noun in nouns]
        columns.sort(key=lambda column: (not column.filled, column.has_weak_heading, nouns.index(column.noun)))
        return columns

    def assign_by_heading(self, name: str, fits: Callable[[ColumnProfile], object]) -> bool:
        """Assign to a field the first column whose heading names that field and which `fits` accepts."""
        return self.assign(name, next(filter(fits, self.with_heading(name)), None))

    def assign_or_ask(self, name: str, column: ColumnProfile, types: CellType) -> None:
        """Deal with a column whose heading clearly names an unassigned field, but whose cells mostly do not fit.

        If the column is very short or has some cells of the right type, it is assigned and its other cells become
        faults. Otherwise the organiser is asked.
        """
        if name in self.assigned or column not in self.unassigned or column.has_weak_heading:
            return
        if len(column.values) <= _TOO_FEW_TO_JUDGE or any(cell_types(cell) & types for cell in column.values):
            self.assign(name, column)
        elif name in LABELS[self.kind]:
            self.ask(column, "has cells that do not fit its heading", [name])

    def ask(self, column: ColumnProfile, why: str, names: Sequence[str]) -> None:
        """Ask the organiser what a column holds, unless it is an exact copy of an assigned column."""
        self.unassigned.remove(column)
        if any(other.text == column.text and column.repeats(other) for other in self.assigned.values()):
            return
        labels, heading = LABELS[self.kind], f" ({shorten(column.text, 30)})" if column.text else ""
        examples = ", ".join(map(quote, list(dict.fromkeys(column.values))[:2]))
        options = [(UNUSED, "Leave it out"), *((name, labels[name]) for name in names if name in labels)]
        text = f"Column {column_letter(column.index)}{heading} {why}: {examples}. What is it?"
        self.report.ask(f"column-{column.index}", text, options)

    def ask_about_duplicates(self) -> None:
        """Ask about each unassigned column that has the same heading as an assigned column."""
        used = {column.text.casefold(): name for name, column in self.assigned.items() if column.text}
        for column in list(self.unassigned):
            if column.values and (name := used.get(column.text.casefold())):
                self.ask(column, "has the same heading as another", [name])
