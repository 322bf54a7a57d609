"""What reading a file found: its faults, what must be asked, what was passed over, and what saving it would do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, TypeVar

from core.errors import Invalid
from tournaments.spreadsheets.reading.answers import SKIP_BAD_ROWS, reusable_answers
from tournaments.spreadsheets.reading.wording import format_count

T = TypeVar("T")

MAX_FAULTS_SHOWN = 50
PREVIEW_ROWS = 8
#: A file with more bad rows than this must be mended before any of it comes in.
MAX_BAD_ROWS = 1000


@dataclass(frozen=True)
class Question:
    key: str
    text: str
    #: Each is a value and its label. There are none if the answer is typed.
    options: Sequence[tuple[str, str]]
    answer: str
    #: What is to be typed: "date", "year" or "name".
    typed: str = ""


@dataclass(frozen=True)
class ReportColumn:
    index: int
    letter: str
    heading: str
    #: The field that it is read as, if any.
    field: str
    examples: list[str]

    def __str__(self) -> str:
        return f"{self.letter} ({self.heading})" if self.heading else self.letter


@dataclass
class ImportReport:
    #: What a person has said about this file, by each question's key. A stored report does not keep them.
    answers: Mapping[str, str] = field(default_factory=dict)
    #: The club's answers about earlier files, by the digest of their headings. A stored report does not keep them.
    earlier_answers: Mapping[str, Mapping[str, str]] = field(default_factory=dict)

    faults: list[str] = field(default_factory=list)
    fault_count: int = 0
    #: Whether some fault is not one row's, so that leaving rows out cannot cure it.
    file_at_fault: bool = False
    columns_at_fault: bool = False
    bad_row_count: int = 0
    #: The bad rows under their headings, each with its faults in a last cell.
    bad_rows: list[list[str]] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    #: "list" or "cross-table".
    shape: str = "list"
    #: The row of the headings, which is 0 if there are none.
    heading_row: int = 0
    headings_digest: str = ""
    columns: list[ReportColumn] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    passed_over_count: int = 0

    #: The first new rows as they were understood, in sentences.
    read_back: list[str] = field(default_factory=list)
    #: The first changes to what the club already has, in sentences.
    changes: list[str] = field(default_factory=list)
    change_count: int = 0
    #: What saving would add or change, such as "12 results".
    additions: list[str] = field(default_factory=list)
    #: Rows that the club already has.
    known: int = 0

    def fault(self, message: str, *, of_a_row: bool = False) -> None:
        self.fault_count += 1
        self.file_at_fault |= not of_a_row
        if len(self.faults) < MAX_FAULTS_SHOWN:
            self.faults.append(message)

    def pass_over(self, where: str, why: str) -> None:
        self.passed_over_count += 1
        if len(self.passed_over) < 4 * MAX_FAULTS_SHOWN:
            self.passed_over.append(f"{where}: {why}")

    def told(self, key: str) -> str | None:
        """Return the answer given for this file, or else for an earlier one with the same headings."""
        return self.answers.get(key, self.earlier_answers.get(self.headings_digest, {}).get(key))

    def ask(self, key: str, text: str, options: Sequence[tuple[str, str]], usual: str = "") -> str:
        """Return the answer. Without a usual one it is empty until it is given, and that holds the import up."""
        given, values = self.told(key), dict(options)
        if key in self.answers and given and given not in values:
            usual = ""
        answer = given if given and given in values else usual
        self._note(Question(key, text, options, answer))
        return answer

    def ask_for(self, key: str, text: str, typed: str, parse: Callable[[str], T]) -> T | None:
        """Return a typed answer, or None until one is given that `parse` accepts."""
        given, value = self.told(key) or "", None
        try:
            value = parse(given) if given else None
        except Invalid as refusal:
            given, text = "", f"{text} {refusal.message}"
        self._note(Question(key, text, [], given, typed))
        return value

    def _note(self, question: Question) -> None:
        has_room = len(self.questions) < 4 * MAX_FAULTS_SHOWN or not (question.answer or self.unanswered)
        if has_room and all(each.key != question.key for each in self.questions):
            self.questions.append(question)

    def add(self, count: int, one: str, many: str = "") -> None:
        if count:
            self.additions.append(format_count(count, one, many))

    def show(self, sentence: Callable[[], str]) -> None:
        """Read a new row back. The sentence is made only if it will be shown."""
        if len(self.read_back) < PREVIEW_ROWS:
            self.read_back.append(sentence())

    def change(self, sentence: str) -> None:
        self.change_count += 1
        if len(self.changes) < 4 * MAX_FAULTS_SHOWN:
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
        """Return what stops the file from being saved, if anything does."""
        if self.unanswered:
            return f"The question {self.unanswered[0].key!r} needs an answer. {self.unanswered[0].text}"
        return self.faults[0] if self.fault_count and not (skip_bad_rows and self.can_skip_bad_rows) else ""

    @property
    def is_clear(self) -> bool:
        """Whether the file can be saved, with the answers that have been given."""
        return not self.obstacle(SKIP_BAD_ROWS.items() <= self.answers.items())

    @property
    def lasting_answers(self) -> dict[str, str]:
        return reusable_answers({**self.earlier_answers.get(self.headings_digest, {}), **self.answers})

    def as_dict(self) -> dict[str, Any]:
        return asdict(replace(self, answers={}, earlier_answers={}))

    def as_kept(self) -> dict[str, Any]:
        """Return the part that is stored once the file is saved: its counts, and what is needed later."""
        kept: dict[str, Any] = {"additions": self.additions, "known": self.known}
        if self.lasting_answers:
            kept["headings_digest"] = self.headings_digest
        return kept | ({"bad_row_count": self.bad_row_count, "bad_rows": self.bad_rows} if self.bad_rows else {})

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "ImportReport":
        """Return a stored report. Any part that is no longer kept is ignored."""
        report = cls(**{each.name: values[each.name] for each in fields(cls) if each.name in values})
        report.questions = [Question(**each) for each in values.get("questions", ())]
        report.columns = [ReportColumn(**each) for each in values.get("columns", ())]
        return report
