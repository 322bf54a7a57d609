"""What reading a file found: its faults, what must be asked, and what saving it would do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

MOST_SHOWN = 50
PREVIEW_ROWS = 8


@dataclass(frozen=True)
class Question:
    key: str
    text: str
    #: Each is a value and its label.
    options: Sequence[tuple[str, str]]
    answer: str


@dataclass(frozen=True)
class Column:
    index: int
    letter: str
    heading: str
    #: The field that it is read as, if any.
    field: str
    examples: list[str]


@dataclass
class Report:
    #: What a person has said so far, by each question's key. The report does not keep them.
    answers: Mapping[str, str] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    fault_count: int = 0
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: The row of the headings, which is 0 if there are none.
    heading_row: int = 0
    columns: list[Column] = field(default_factory=list)
    columns_at_fault: bool = False
    #: The first rows as they were understood, under their headings.
    preview: list[list[str]] = field(default_factory=list)
    #: What saving would add or change, such as "12 results".
    additions: list[str] = field(default_factory=list)
    #: Rows that the club already has.
    known: int = 0

    def fault(self, message: str) -> None:
        self.fault_count += 1
        if len(self.faults) < MOST_SHOWN:
            self.faults.append(message)

    def ask(self, key: str, text: str, options: Sequence[tuple[str, str]], usual: str = "") -> str:
        """The answer. Without a usual one it is empty until it is given, and that holds the import up."""
        given = self.answers.get(key)
        answer = given if given and given in dict(options) else usual
        if len(self.questions) < 4 * MOST_SHOWN or not (answer or self.unanswered):
            self.questions.append(Question(key, text, options, answer))
        return answer

    def add(self, count: int, one: str, many: str = "") -> None:
        if count:
            self.additions.append(counted(count, one, many))

    def show(self, *cells: object) -> None:
        if len(self.preview) <= PREVIEW_ROWS:
            self.preview.append([str(cell) for cell in cells])

    @property
    def unanswered(self) -> list[Question]:
        return [question for question in self.questions if not question.answer]

    @property
    def ignored(self) -> list[str]:
        return [column.heading or column.letter for column in self.columns if not column.field]

    @property
    def is_clear(self) -> bool:
        return not self.fault_count and not self.unanswered

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Report":
        report = cls(**values)
        report.questions = [Question(**each) for each in values.get("questions", ())]
        report.columns = [Column(**each) for each in values.get("columns", ())]
        return report


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def shortened(text: str, most: int = 60) -> str:
    """A cell's text, fit to be shown."""
    shown = "".join(
        each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in " ".join(text[:500].split())
    )
    return shown if len(shown) <= most else f"{shown[: most - 1]}…"


def quoted(text: str) -> str:
    return f"“{shortened(text)}”"
