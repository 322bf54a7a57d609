"""Classifies a column by what its cells look like, whatever its heading says."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from functools import cached_property, lru_cache
from itertools import islice

from core.errors import Invalid
from tournaments.spreadsheets.reading.columns.headings import Heading, parse_side
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import RawRow, clean_cell, parse_number, parse_yes_or_no, text_key
from tournaments.spreadsheets.reading.values.dates import is_weekday, parse_date, parse_time
from tournaments.spreadsheets.reading.values.scores import read_score

SAMPLE_SIZE = 120

BOTH_SIDES = re.compile(r"(.+?) +(?:vs?\.?|versus|[-–—]|(\d+ ?[-–:] ?\d+)) +(.+)", re.IGNORECASE)


class CellType(Flag):
    """A cell can have several types at once: "1" could be a number, an outcome or a yes."""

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


#: A cell with one of these types cannot be a heading.
VALUE_TYPES = CellType.NUMBER | CellType.SCORE | CellType.DATE | CellType.TIME | CellType.EMAIL


@dataclass(eq=False)
class ColumnProfile:
    """One column's heading, and a sample of its cells."""

    index: int
    text: str
    heading: Heading | None
    rows: Sequence[RawRow]

    @cached_property
    def filled(self) -> list[str]:
        return list(islice((cells[self.index] for _, cells in self.rows if cells[self.index]), SAMPLE_SIZE))

    @cached_property
    def values(self) -> list[str]:
        """Return the sampled cells that hold a real value, leaving out marks such as "TBC" that any column can have."""
        return [cell for cell in self.filled if not _is_placeholder(cell)]

    @cached_property
    def types(self) -> CellType:
        """Return the types that most of the column's values have, so that a few typing mistakes do not matter."""
        counts = Counter(kind for cell in self.values for kind in cell_types(cell))
        return CellType(sum(kind.value for kind, count in counts.items() if count > len(self.values) / 2))

    @cached_property
    def keys(self) -> set[str]:
        return set(map(text_key, self.values))

    @property
    def noun(self) -> str:
        return self.heading.noun if self.heading else ""

    @property
    def side(self) -> str:
        return self.heading.side if self.heading else ""

    @property
    def has_weak_heading(self) -> bool:
        return self.heading is None or self.heading.weak

    @property
    def is_numbered(self) -> bool:
        return bool(self.heading and self.heading.numbered)

    def fits(self, types: CellType) -> bool:
        """Return whether the column has any of these types. An empty column fits every type."""
        return bool(self.types & types) or not self.values

    def is_only(self, types: CellType, rather_than: CellType) -> bool:
        return types in self.types and not self.types & rather_than

    def mostly(self, test: Callable[[str], object]) -> bool:
        return sum(bool(test(cell)) for cell in self.values) > len(self.values) / 2

    def repeats(self, other: "ColumnProfile") -> bool:
        return all(cells[self.index] == cells[other.index] for _, cells in self.rows)


@lru_cache(16384)
def cell_types(text: str) -> CellType:
    word, types = marks.normalize(text), CellType(0)
    if re.fullmatch(r"[^@\s]+@[^@\s]+\.\w+", word):
        return CellType.EMAIL
    if any(map(str.isdigit, word)) or "½" in word:
        tests: dict[CellType, Callable[[str], object]] = {
            CellType.NUMBER: parse_number,
            CellType.SCORE: lambda text: read_score(text).figures or read_score(text).word == "draw",
            CellType.DATE: lambda text: parse_date(text).year or not parse_date(text).unordered,
            CellType.TIME: parse_time,
        }
        types = CellType(sum(kind.value for kind, test in tests.items() if _passes(test, text)))
    if not types and any(map(str.isalpha, word)):
        types = CellType.WORDS | (CellType.BOTH_SIDES if BOTH_SIDES.fullmatch(text[:200]) else types)
    if word in marks.WIN | marks.LOSS | marks.DRAW | {"0"} or (len(word) < 20 and parse_side(word)):
        types |= CellType.OUTCOME
    if _passes(lambda text: parse_yes_or_no(text) is not None, text):
        types |= CellType.YES_NO
    return types | CellType.WEEKDAY if is_weekday(word) else types


def _is_placeholder(cell: str) -> bool:
    word = marks.normalize(cell)
    is_mark = word in marks.BLANK | marks.DITTO | {"absent"} or bool(marks.parse_unplayed(word))
    return is_mark or not _passes(clean_cell, cell)


def _passes(test: Callable[[str], object], text: str) -> bool:
    try:
        return test(text) not in (None, False, ()) or test is parse_number
    except Invalid:
        return False
