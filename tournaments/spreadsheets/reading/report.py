"""Collects what an import's preview shows: faults, questions, rows passed over, and what saving would do.

Reports are stored as JSON, so the fields of these classes must keep their names.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, TypeVar

from core.errors import Invalid
from tournaments.spreadsheets.reading.answers import SKIP_BAD_ROWS, reusable_answers
from tournaments.spreadsheets.reading.wording import format_count

T = TypeVar("T")

_MAX_FAULTS_SHOWN, _MAX_LISTED = 50, 200
PREVIEW_ROWS = 8
#: Bad rows can be left out of an import only if there are no more than this.
MAX_BAD_ROWS = 1000


@dataclass(frozen=True)
class Question:
    key: str
    text: str
    #: Each option is a value and its label. A question with a typed answer has no options.
    options: Sequence[tuple[str, str]]
    answer: str
    #: The kind of typed answer that is wanted: "date", "year" or "name".
    typed: str = ""


@dataclass(frozen=True)
class ReportColumn:
    index: int
    letter: str
    heading: str
    #: The field that the column is read as, or "" if the column is not used.
    field: str
    examples: list[str]

    def __str__(self) -> str:
        return f"{self.letter} ({self.heading})" if self.heading else self.letter


@dataclass
class ImportReport:
    #: The organiser's answers about this file, by question key. A stored report omits them.
    answers: Mapping[str, str] = field(default_factory=dict)
    #: The club's answers about earlier files, by each file's `headings_digest`. A stored report omits them.
    earlier_answers: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    faults: list[str] = field(default_factory=list)
    fault_count: int = 0
    #: Whether a fault belongs to the whole file, so that leaving out bad rows cannot cure it.
    file_at_fault: bool = False
    columns_at_fault: bool = False
    bad_row_count: int = 0
    #: The bad rows under their headings, each with its fault messages in a last cell.
    bad_rows: list[list[str]] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    #: Either "list" or "cross-table".
    shape: str = "list"
    #: The number of the heading row, or 0 if the table has no headings.
    heading_row: int = 0
    #: A hash of the file's headings. A later file with the same hash reuses the answers about this file's layout.
    headings_digest: str = ""
    columns: list[ReportColumn] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    passed_over_count: int = 0

    #: Sentences that show how the first new rows were understood.
    read_back: list[str] = field(default_factory=list)
    #: Sentences that describe the first changes to what the club already has.
    changes: list[str] = field(default_factory=list)
    change_count: int = 0
    #: What saving would add or change, such as "12 results".
    additions: list[str] = field(default_factory=list)
    #: How many of the file's rows the club already has.
    known: int = 0

    def fault(self, message: str, *, of_a_row: bool = False) -> None:
        self.fault_count += 1
        self.file_at_fault |= not of_a_row
        if len(self.faults) < _MAX_FAULTS_SHOWN:
            self.faults.append(message)

    def pass_over(self, where: str, why: str) -> None:
        self.passed_over_count += 1
        if len(self.passed_over) < _MAX_LISTED:
            self.passed_over.append(f"{where}: {why}")

    def find_answer(self, key: str) -> str | None:
        """Return the answer given for this file, or else for an earlier one with the same headings."""
        return self.answers.get(key, self.earlier_answers.get(self.headings_digest, {}).get(key))

    def ask(self, key: str, text: str, options: Sequence[tuple[str, str]], default: str = "") -> str:
        """Add a question, and return its answer or else `default`. An empty answer stops the file from being saved."""
        given, values = self.find_answer(key), dict(options)
        if key in self.answers and given and given not in values:
            default = ""
        answer = given if given and given in values else default
        self._add_question(Question(key, text, options, answer))
        return answer

    def ask_typed(self, key: str, text: str, typed: str, parse: Callable[[str], T]) -> T | None:
        """Add a question with a typed answer. Return the parsed answer, or None until `parse` accepts an answer."""
        given, value = self.find_answer(key) or "", None
        try:
            value = parse(given) if given else None
        except Invalid as refusal:
            given, text = "", f"{text} {refusal.message}"
        self._add_question(Question(key, text, [], given, typed))
        return value

    def _add_question(self, question: Question) -> None:
        has_room = len(self.questions) < _MAX_LISTED or not (question.answer or self.unanswered)
        if has_room and all(asked.key != question.key for asked in self.questions):
            self.questions.append(question)

    def add_count(self, count: int, singular: str, plural: str = "") -> None:
        """Record that saving would add or change `count` things, such as "12 results"."""
        if count:
            self.additions.append(format_count(count, singular, plural))

    def add_read_back(self, sentence: Callable[[], str]) -> None:
        """Show how a new row was understood. `sentence` is called only if the preview has room for it."""
        if len(self.read_back) < PREVIEW_ROWS:
            self.read_back.append(sentence())

    def add_change(self, sentence: str) -> None:
        self.change_count += 1
        if len(self.changes) < _MAX_LISTED:
            self.changes.append(sentence)

    @property
    def unanswered(self) -> list[Question]:
        return [question for question in self.questions if not question.answer]

    @property
    def unused_columns(self) -> list[ReportColumn]:
        return [column for column in self.columns if not column.field and column.examples]

    @property
    def can_skip_bad_rows(self) -> bool:
        return 0 < self.bad_row_count <= MAX_BAD_ROWS and not self.file_at_fault

    def obstacle(self, skip_bad_rows: bool) -> str:
        """Return a message that says why the file cannot be saved, or "" if it can be saved."""
        if self.unanswered:
            return f"The question {self.unanswered[0].key!r} needs an answer. {self.unanswered[0].text}"
        return self.faults[0] if self.fault_count and not (skip_bad_rows and self.can_skip_bad_rows) else ""

    @property
    def can_be_saved(self) -> bool:
        return not self.obstacle(SKIP_BAD_ROWS.items() <= self.answers.items())

    @property
    def answers_to_remember(self) -> dict[str, str]:
        return reusable_answers({**self.earlier_answers.get(self.headings_digest, {}), **self.answers})

    def as_dict(self) -> dict[str, Any]:
        return asdict(replace(self, answers={}, earlier_answers={}))

    def as_summary(self) -> dict[str, Any]:
        """Return the part of the report that is kept once the import is saved: its counts and its bad rows.

        If there are answers to remember, the hash of the headings is kept too, so that a later file can find them.
        """
        summary: dict[str, Any] = {"additions": self.additions, "known": self.known}
        if self.answers_to_remember:
            summary["headings_digest"] = self.headings_digest
        return summary | ({"bad_row_count": self.bad_row_count, "bad_rows": self.bad_rows} if self.bad_rows else {})

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "ImportReport":
        """Load a stored report, ignoring any key that is not a field."""
        report = cls(**{spec.name: values[spec.name] for spec in fields(cls) if spec.name in values})
        report.questions = [Question(**question) for question in values.get("questions", ())]
        report.columns = [ReportColumn(**column) for column in values.get("columns", ())]
        return report
