"""What a column's cells look like, whatever its heading says."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from functools import cached_property, lru_cache
from itertools import islice

from tournaments.errors import Invalid
from tournaments.spreadsheets.reading import marks
from tournaments.spreadsheets.reading.cells import Row, as_typed, number, plain, yes_or_no
from tournaments.spreadsheets.reading.dates import clock_time, is_a_weekday, written
from tournaments.spreadsheets.reading.headings import Heading, read_heading, side_named
from tournaments.spreadsheets.reading.scores import read_score

SAMPLE = 120
#: A column is of a kind if more than this share of its cells are, so that a few slips do not change what it is.
_MOST = 0.5

BOTH_SIDES = re.compile(r"(.+?) +(?:vs?\.?|versus|[-–—]|(\d+ ?[-–:] ?\d+)) +(.+)", re.IGNORECASE)


class Looks(Flag):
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
VALUES = Looks.NUMBER | Looks.SCORE | Looks.DATE | Looks.TIME | Looks.EMAIL


@dataclass(eq=False)
class Profile:
    """One column: its heading, and a sample of its cells."""

    index: int
    text: str
    heading: Heading | None
    rows: Sequence[Row]

    @cached_property
    def filled(self) -> list[str]:
        return list(islice((cells[self.index] for _, cells in self.rows if cells[self.index]), SAMPLE))

    @cached_property
    def values(self) -> list[str]:
        """The cells that hold a value, and not a mark that could stand in any column."""
        return [cell for cell in self.filled if not _says_nothing(cell)]

    @cached_property
    def looks(self) -> Looks:
        each_cell = list(map(looks_of, self.values))
        return Looks(
            sum(kind.value for kind in Looks if sum(kind in each for each in each_cell) > _MOST * len(each_cell))
        )

    @cached_property
    def keys(self) -> set[str]:
        return set(map(plain, self.values))

    @property
    def noun(self) -> str:
        return self.heading.noun if self.heading else ""

    @property
    def side(self) -> str:
        return self.heading.side if self.heading else ""

    def fits(self, looks: Looks) -> bool:
        """Return whether the cells could be any of these kinds. An empty column contradicts nothing."""
        return bool(self.looks & looks) or not self.values

    def is_only(self, looks: Looks, rather_than: Looks) -> bool:
        return looks in self.looks and not self.looks & rather_than

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(cell)) for cell in self.values) / max(1, len(self.values))

    def repeats(self, other: "Profile") -> bool:
        return all(cells[self.index] == cells[other.index] for _, cells in self.rows)


def profiles_of(kind: str, headings: Sequence[str], rows: Sequence[Row]) -> list[Profile]:
    """Every row must have at least as many cells as there are headings."""
    return [Profile(index, text, read_heading(kind, text), rows) for index, text in enumerate(headings)]


@lru_cache(16384)
def looks_of(text: str) -> Looks:
    word, looks = marks.word(text), Looks(0)
    if re.fullmatch(r"[^@\s]+@[^@\s]+\.\w+", word):
        return Looks.EMAIL
    if any(map(str.isdigit, word)) or "½" in word:
        tests: dict[Looks, Callable[[str], object]] = {
            Looks.NUMBER: number,
            Looks.SCORE: lambda text: read_score(text).figures or read_score(text).word == "draw",
            Looks.DATE: lambda text: written(text).year or not written(text).unordered,
            Looks.TIME: clock_time,
        }
        looks = Looks(sum(kind.value for kind, test in tests.items() if _passes(test, text)))
    if not looks and any(map(str.isalpha, word)):
        looks = Looks.WORDS | (Looks.BOTH_SIDES if BOTH_SIDES.fullmatch(text[:200]) else looks)
    if word in marks.WIN | marks.LOSS | marks.DRAW | {"0"} or (len(word) < 20 and side_named(word)):
        looks |= Looks.OUTCOME
    if _passes(lambda text: yes_or_no(text) is not None, text):
        looks |= Looks.YES_NO
    return looks | Looks.WEEKDAY if is_a_weekday(word) else looks


def is_a_full_name(text: str) -> bool:
    words = re.split(r"[\s,&/]+", text)
    return 1 < len(words) < 7 and all(map(_is_a_word_of_a_name, (words[0], words[-1])))


def is_a_single_name(text: str) -> bool:
    """A few capitals are a code, such as a country's."""
    return (len(text) > 3 or not text.isupper()) and _is_a_word_of_a_name(text)


def _is_a_word_of_a_name(word: str) -> bool:
    return word[:1].isupper() and bool(re.fullmatch(r"[^\W\d_]+([-'’.][^\W\d_]*)*", word))


def _says_nothing(cell: str) -> bool:
    word = marks.word(cell)
    return word in marks.BLANK | marks.DITTO | {"absent"} or bool(marks.unplayed(word)) or not _passes(as_typed, cell)


def _passes(test: Callable[[str], object], text: str) -> bool:
    try:
        return test(text) not in (None, False, ()) or test is number
    except Invalid:
        return False
