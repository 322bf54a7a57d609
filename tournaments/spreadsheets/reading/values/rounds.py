"""A round as a file gives it: a number, a name such as "Semi-final", or a negative number for a losers' bracket."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from core.errors import Invalid
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import clean_cell, comparison_key, normalize, parse_whole_number
from tournaments.spreadsheets.reading.wording import make_printable, quote

_NOUN = r"(?:round|week|wk|rd|rnd|r|w|match ?day|game ?week|night)"
_NUMBERED = re.compile(
    rf"(?:{_NOUN}\.? ?#?)?(-?\d{{1,9}}(?:[.,]0*|(?:[.,]\d+)?e\+?\d\d?)?)(?:st|nd|rd|th)?(?: {_NOUN})?:?"
)
_NAMED = re.compile(r".{0,25}\b(finals?|semis|round|play-?offs?|place)\b.{0,10}")
_LONGEST_NAME = 60


class SheetRound(NamedTuple):
    #: None until a named round is given its place.
    number: int | None
    label: str

    @property
    def is_losers(self) -> bool:
        return comparison_key(self.label).startswith("loser")


def numbered_round(number: int) -> SheetRound:
    return SheetRound(number, f"Round {number}")


def read_round(text: str) -> SheetRound | None:
    if marks.is_blank(text):
        return None
    if found := _NUMBERED.fullmatch(normalize(text).casefold()):
        figure = parse_whole_number(found[1], -9999, 9999)
        if figure < 0:
            return SheetRound(None, f"Losers’ round {-figure}")
        # Round 0 comes before the first, and R16 is the last sixteen.
        if figure == 0 or re.fullmatch("R(16|32|64|128)", text):
            return SheetRound(None, text if figure else "Round 0")
        return numbered_round(figure)
    name = make_printable(" ".join(clean_cell(text).split()))
    if len(name) > _LONGEST_NAME:
        raise Invalid(f"{quote(text)} is longer than the {_LONGEST_NAME} characters that a round’s name may have.")
    return SheetRound(None, name)


def is_round_title(title: str) -> bool:
    words = normalize(title).casefold()
    return bool((_NUMBERED.fullmatch(words) and re.search("[a-z]", words)) or _NAMED.fullmatch(words))


def number_rounds(rounds: Iterable[SheetRound], existing: Mapping[str, int]) -> dict[SheetRound, SheetRound]:
    """Give each named round a number, in the file's order. `existing` has the event's own rounds by their labels.

    A numbered round keeps its number, unless a named round before it has taken that.
    """
    distinct = list(dict.fromkeys(rounds))
    numbers = {comparison_key(label): number for label, number in existing.items()}
    named = {number for label, number in existing.items() if label != numbered_round(number).label}
    last, places = max(existing.values(), default=0), {}
    for each in distinct:
        key = comparison_key(each.label)
        if key not in numbers:
            keeps = each.number is not None and each.number not in named
            numbers[key] = each.number if each.number and keeps else last + 1
            named |= set() if keeps else {numbers[key]}
            last = max(last, numbers[key])
        places[each] = SheetRound(numbers[key], each.label)
    return places
