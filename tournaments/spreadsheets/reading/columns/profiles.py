"""What a column's cells look like, whatever its heading says."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from functools import cached_property, lru_cache
from itertools import islice

from core.errors import Invalid
from tournaments.spreadsheets.reading.columns.headings import Heading, parse_side, read_heading
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import (
    RawRow,
    clean_cell,
    comparison_key,
    parse_number,
    parse_yes_or_no,
)
from tournaments.spreadsheets.reading.values.dates import is_weekday, parse_date, parse_time
from tournaments.spreadsheets.reading.values.scores import read_score

SAMPLE_SIZE = 120
#: A column is of a kind if more than this share of its cells are, so that a few slips do not change what it is.
_MOST = 0.5

BOTH_SIDES = re.compile(r"(.+?) +(?:vs?\.?|versus|[-–—]|(\d+ ?[-–:] ?\d+)) +(.+)", re.IGNORECASE)


class CellType(Flag):
    """The kinds of value that a cell could be. "1" is a number, an outcome and a yes."""

    WORDS = auto()
    NUMBER = auto()
    SCORE = auto()
    OUTCOME = auto()
    YES_NO = auto()
    DATE = auto()
    TIME = auto()
    WEEKDAY = auto()
    EMAIL = auto()
    BOTH_SIDES = auto()


#: No heading is one of these.
VALUE_TYPES = CellType.NUMBER | CellType.SCORE | CellType.DATE | CellType.TIME | CellType.EMAIL


@dataclass(eq=False)
class ColumnProfile:
    """One column: its heading, and a sample of its cells."""

    index: int
    text: str
    heading: Heading | None
    rows: Sequence[RawRow]

    @cached_property
    def filled(self) -> list[str]:
        return list(islice((cells[self.index] for _, cells in self.rows if cells[self.index]), SAMPLE_SIZE))

    @cached_property
    def values(self) -> list[str]:
        """The cells that hold a value, and not a mark that could stand in any column."""
        return [cell for cell in self.filled if not _says_nothing(cell)]

    @cached_property
    def looks(self) -> CellType:
        each_cell = list(map(cell_types, self.values))
        return CellType(
            sum(kind.value for kind in CellType if sum(kind in each for each in each_cell) > _MOST * len(each_cell))
        )

    @cached_property
    def keys(self) -> set[str]:
        return set(map(comparison_key, self.values))

    @property
    def noun(self) -> str:
        return self.heading.noun if self.heading else ""

    @property
    def side(self) -> str:
        return self.heading.side if self.heading else ""

    def fits(self, looks: CellType) -> bool:
        """Return whether the cells could be any of these kinds. An empty column contradicts nothing."""
        return bool(self.looks & looks) or not self.values

    def is_only(self, looks: CellType, rather_than: CellType) -> bool:
        return looks in self.looks and not self.looks & rather_than

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(cell)) for cell in self.values) / max(1, len(self.values))

    def repeats(self, other: "ColumnProfile") -> bool:
        return all(cells[self.index] == cells[other.index] for _, cells in self.rows)


def profile_columns(kind: str, headings: Sequence[str], rows: Sequence[RawRow]) -> list[ColumnProfile]:
    """Every row must have at least as many cells as there are headings."""
    return [ColumnProfile(index, text, read_heading(kind, text), rows) for index, text in enumerate(headings)]


@lru_cache(16384)
def cell_types(text: str) -> CellType:
    word, looks = marks.normalize_mark(text), CellType(0)
    if re.fullmatch(r"[^@\s]+@[^@\s]+\.\w+", word):
        return CellType.EMAIL
    if any(map(str.isdigit, word)) or "½" in word:
        tests: dict[CellType, Callable[[str], object]] = {
            CellType.NUMBER: parse_number,
            CellType.SCORE: lambda text: read_score(text).figures or read_score(text).word == "draw",
            CellType.DATE: lambda text: parse_date(text).year or not parse_date(text).unordered,
            CellType.TIME: parse_time,
        }
        looks = CellType(sum(kind.value for kind, test in tests.items() if _passes(test, text)))
    if not looks and any(map(str.isalpha, word)):
        looks = CellType.WORDS | (CellType.BOTH_SIDES if BOTH_SIDES.fullmatch(text[:200]) else looks)
    if word in marks.WIN | marks.LOSS | marks.DRAW | {"0"} or (len(word) < 20 and parse_side(word)):
        looks |= CellType.OUTCOME
    if _passes(lambda text: parse_yes_or_no(text) is not None, text):
        looks |= CellType.YES_NO
    return looks | CellType.WEEKDAY if is_weekday(word) else looks


def is_full_name(text: str) -> bool:
    words = re.split(r"[\s,&/]+", text)
    return 1 < len(words) < 7 and all(map(_is_a_word_of_a_name, (words[0], words[-1])))


def is_single_name(text: str) -> bool:
    """A few capitals are a code, such as a country's."""
    return (len(text) > 3 or not text.isupper()) and _is_a_word_of_a_name(text)


def _is_a_word_of_a_name(word: str) -> bool:
    return word[:1].isupper() and bool(re.fullmatch(r"[^\W\d_]+([-'’.][^\W\d_]*)*", word))


def _says_nothing(cell: str) -> bool:
    word = marks.normalize_mark(cell)
    return (
        word in marks.BLANK | marks.DITTO | {"absent"}
        or bool(marks.parse_unplayed(word))
        or not _passes(clean_cell, cell)
    )


def _passes(test: Callable[[str], object], text: str) -> bool:
    try:
        return test(text) not in (None, False, ()) or test is parse_number
    except Invalid:
        return False
