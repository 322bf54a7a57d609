"""Parses a round: a number, a name such as "Semi-final", or a negative number for the losers' bracket."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from core.errors import Invalid
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import clean_cell, normalize_text, parse_whole_number, text_key
from tournaments.spreadsheets.reading.wording import make_printable, quote

_NOUN = r"(?:round|week|wk|rd|rnd|r|w|match ?day|game ?week|night)"
_NUMBERED = re.compile(
    rf"(?:{_NOUN}\.? ?#?)?(-?\d{{1,9}}(?:[.,]0*|(?:[.,]\d+)?e\+?\d\d?)?)(?:st|nd|rd|th)?(?: {_NOUN})?:?"
)
_NAMED = re.compile(r".{0,25}\b(finals?|semis|round|play-?offs?|place)\b.{0,10}")
_LONGEST_NAME = 60


class SheetRound(NamedTuple):
    #: A named round has no number until `number_rounds` gives it one.
    number: int | None
    label: str

    @property
    def is_losers(self) -> bool:
        return text_key(self.label).startswith("loser")


def numbered_round(number: int) -> SheetRound:
    return SheetRound(number, f"Round {number}")


def read_round(text: str) -> SheetRound | None:
    if marks.is_blank(text):
        return None
    if numbered := _NUMBERED.fullmatch(normalize_text(text).casefold()):
        figure = parse_whole_number(numbered[1], -9999, 9999)
        if figure < 0:
            return SheetRound(None, f"Losers’ round {-figure}")
        # "Round 0" (a preliminary round) and "R16" (the last sixteen) are names, and not positions in the order of
        # play.
        if figure == 0 or re.fullmatch("R(16|32|64|128)", text):
            return SheetRound(None, text if figure else "Round 0")
        return numbered_round(figure)
    name = make_printable(" ".join(clean_cell(text).split()))
    if len(name) > _LONGEST_NAME:
        raise Invalid(f"{quote(text)} is longer than the {_LONGEST_NAME} characters that a round’s name may have.")
    return SheetRound(None, name)


def is_round_title(title: str) -> bool:
    words = normalize_text(title).casefold()
    return bool((_NUMBERED.fullmatch(words) and re.search("[a-z]", words)) or _NAMED.fullmatch(words))


def number_rounds(rounds: Iterable[SheetRound], existing: Mapping[str, int]) -> dict[SheetRound, SheetRound]:
    """Map each round to a copy that has a number. `existing` has the numbers of the event's rounds, by label.

    A named round, such as "Final", gets the next number, in the file's order. A round such as "Round 3" keeps its
    number, unless a named round already has that number.
    """
    numbers = {text_key(label): number for label, number in existing.items()}
    named = {number for label, number in existing.items() if label != numbered_round(number).label}
    last, numbered = max(existing.values(), default=0), {}
    for sheet_round in dict.fromkeys(rounds):
        key = text_key(sheet_round.label)
        if key not in numbers:
            keeps = sheet_round.number is not None and sheet_round.number not in named
            numbers[key] = sheet_round.number if sheet_round.number and keeps else last + 1
            named |= set() if keeps else {numbers[key]}
            last = max(last, numbers[key])
        numbered[sheet_round] = SheetRound(numbers[key], sheet_round.label)
    return numbered
