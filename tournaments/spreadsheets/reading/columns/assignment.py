"""Keeps track of which column is read as which field, while the rules for a kind of file hand them out."""

from collections.abc import Callable, Sequence

from tournaments.spreadsheets.reading.columns.profiles import CellType, ColumnProfile, cell_types
from tournaments.spreadsheets.reading.fields import LABELS, ONE_GAME
from tournaments.spreadsheets.reading.lines import column_letter
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.wording import quote, shorten

#: The answer that leaves a column out.
UNUSED = "none"
#: With no more cells than this, those that do not fit a heading are taken for slips.
_TOO_FEW_TO_JUDGE = 2


class ColumnAssignment:
    """What a person has said about a column comes first, and no rule changes it."""

    def __init__(self, kind: str, profiles: Sequence[ColumnProfile], report: ImportReport) -> None:
        self.kind, self.report = kind, report
        self.found: dict[str, ColumnProfile] = {}
        self.game_columns: list[ColumnProfile] = []
        self.free = list(profiles)
        self.by_hand: set[str] = set()
        self.problems: list[str] = []
        # This file's answers go first, so that they win a field from a remembered answer.
        for column in sorted(profiles, key=lambda each: f"column-{each.index}" not in report.answers):
            if (told := report.told(f"column-{column.index}")) is not None:
                self._obey(column, told)
        for key in report.answers.keys() - {f"column-{column.index}" for column in profiles}:
            if key.startswith("column-") and not report.columns:
                self.problems.append(
                    f"there is no {key}. Columns are counted from 0, and the last is {len(profiles) - 1}."
                )

    def _obey(self, column: ColumnProfile, told: str) -> None:
        labels, letter = LABELS[self.kind], column_letter(column.index)
        if self.take(told, column):
            self.by_hand.add(told)
            return
        self.free.remove(column)
        if told in self.found and f"column-{column.index}" in self.report.answers:
            other = column_letter(self.found[told].index)
            self.problems.append(f"columns {other} and {letter} are both {quote(labels[told])}.")
        elif told not in ("", UNUSED, *labels):
            self.problems.append(f"column {letter} cannot be {quote(told)}. It can be {', '.join([*labels, UNUSED])}.")

    def take(self, name: str, column: ColumnProfile | None) -> bool:
        """Give a free column to a field that has none, and return whether that was done."""
        if column is None or column not in self.free or name in self.found or name not in LABELS[self.kind]:
            return False
        self.free.remove(column)
        if name == ONE_GAME:
            self.game_columns.append(column)
        else:
            self.found[name] = column
        return True

    def headed(self, *nouns: str) -> list[ColumnProfile]:
        """Return the free columns whose headings name these things: the likeliest first, and empty ones last."""
        columns = [each for each in self.free if each.heading and each.noun in nouns]
        return sorted(columns, key=lambda each: (not each.filled, has_weak_heading(each), nouns.index(each.noun)))

    def take_headed(self, name: str, fits: Callable[[ColumnProfile], object]) -> bool:
        """Give a field the first column whose heading names it, and whose cells do not contradict that."""
        return self.take(name, next(filter(fits, self.headed(name)), None))

    def doubt(self, name: str, column: ColumnProfile, looks: CellType) -> None:
        """Settle a column whose heading plainly names a field that is still empty, but whose cells do not fit."""
        if name in self.found or column not in self.free or has_weak_heading(column):
            return
        if len(column.values) <= _TOO_FEW_TO_JUDGE or column.share(lambda cell: cell_types(cell) & looks):
            self.take(name, column)
        elif name in LABELS[self.kind]:
            self.ask(column, "has cells that do not fit its heading", [name])

    def ask(self, column: ColumnProfile, why: str, names: Sequence[str]) -> None:
        """Hold the import up until someone says what a column is. It is then read by `_obey`."""
        self.free.remove(column)
        if any(each.text == column.text and column.repeats(each) for each in self.found.values()):
            return
        labels, heading = LABELS[self.kind], f" ({shorten(column.text, 30)})" if column.text else ""
        examples = ", ".join(map(quote, list(dict.fromkeys(column.values))[:2]))
        options = [(UNUSED, "Leave it out"), *((name, labels[name]) for name in names if name in labels)]
        text = f"Column {column_letter(column.index)}{heading} {why}: {examples}. What is it?"
        self.report.ask(f"column-{column.index}", text, options)

    def ask_about_twins(self) -> None:
        """Ask about a second column that has the very heading of one that is used."""
        used = {each.text.casefold(): name for name, each in self.found.items() if each.text}
        for column in [each for each in self.free if each.values and each.text.casefold() in used]:
            self.ask(column, "has the same heading as another", [used[column.text.casefold()]])


def has_weak_heading(column: ColumnProfile) -> bool:
    return column.heading is None or column.heading.weak
