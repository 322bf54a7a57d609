"""Reads a member list's phone numbers, and puts back the 0 or the + that a spreadsheet drops from the front of one.

A number that cannot be read never keeps its player out. The preview says why the number was left out.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from core.errors import Invalid
from tournaments.clubs.phone_numbers import clean_phone, dial_string
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.phones import PhoneCell, read_phone_cell
from tournaments.spreadsheets.reading.wording import format_count, quote

_NUMBER_IN_TEXT = re.compile(r"\(?\+?\d[\d ().-]{4,}\d")
#: Numbers in these zones' countries begin with a 0, and have 9 or 10 more digits.
_ZONES_WITH_A_ZERO = re.compile(r"Europe/(London|Dublin|Isle_of_Man|Jersey|Guernsey)|Australia/.+|Pacific/Auckland")
#: A quantity with fewer digits than this is a local number, which has nothing in front.
_SHORTEST_WITH_PREFIX = 8
#: A quantity with this many digits is too long to be a national number.
_SHORTEST_INTERNATIONAL = 12
_PREFIXES = {"none": "", "zero": "0", "plus": "+"}


def read_phone(line: SheetLine) -> PhoneCell | None:
    """Return the first number that a row gives, or None."""
    for column in ("phone", "second_phone"):
        if not marks.is_blank(line[column]) and marks.normalize(line[column]) not in ("0", "no"):
            try:
                return _parse(line, column)
            except Invalid as refusal:
                line.report.pass_over(line.where(column), f"{refusal.message} The number is left out.")
    return None


def _parse(line: SheetLine, column: str) -> PhoneCell:
    cell = read_phone_cell(line[column])
    with suppress(Invalid):
        return cell._replace(text=clean_phone(cell.text))
    # A cell may hold two numbers, or a number and a remark. A minus sign means that it was worked out as a sum.
    if not cell.text.startswith("-") and (found := _NUMBER_IN_TEXT.search(cell.text)):
        with suppress(Invalid):
            first = clean_phone(found[0])
            line.report.pass_over(line.where(column), f"of {quote(cell.text)}, only {first} is kept.")
            return PhoneCell(first, is_quantity=False)
    raise Invalid(f"{quote(cell.text)} is not a phone number.")


def is_mangled_copy(cell: PhoneCell, stored: str) -> bool:
    """Return whether a cell is what a spreadsheet makes of a stored number, which it must then not replace."""
    return cell.is_quantity and cell.text == dial_string(stored).lstrip("+0")


def choose_prefixes(
    cells: Sequence[PhoneCell], stored: Iterable[str], time_zone: str, report: ImportReport
) -> dict[int, str]:
    """Return what goes in front of the quantities of each length, and ask the organiser in case that is wrong.

    The guess follows the whole numbers in the file and in the club, and failing those the club's time zone.
    """
    seen = Counter[tuple[int, str]]()
    for number in map(dial_string, [*stored, *(cell.text for cell in cells if not cell.is_quantity)]):
        if number and ";" not in number:
            start = "plus" if number.startswith(("+", "00")) else "zero" if number[0] == "0" else "none"
            seen[len(number.lstrip("+0")), start] += 1
    quantities = [cell.text for cell in cells if cell.is_quantity and len(cell.text) >= _SHORTEST_WITH_PREFIX]
    counts, prefixes = Counter(map(len, quantities)), {}
    for length, example in {len(text): text for text in reversed(quantities)}.items():
        likeliest = max(_PREFIXES, key=lambda start: (seen[length, start], start == _usual_start(length, time_zone)))
        key, options = f"phones-{length}", [(start, f"{prefix}{example}") for start, prefix in _PREFIXES.items()]
        text = f"A spreadsheet drops a 0 or a + from the front of a phone number. How should {example} be read?"
        prefixes[length] = _PREFIXES[report.ask(key, text, options, likeliest) or likeliest]
        report.notes.append(
            f"{format_count(counts[length], 'phone number')} of {length} digits may have lost a 0 or a +. "
            f"{example} is read as {prefixes[length]}{example}."
        )
    return prefixes


def _usual_start(length: int, time_zone: str) -> str:
    if length >= _SHORTEST_INTERNATIONAL:
        return "plus"
    return "zero" if length in (9, 10) and _ZONES_WITH_A_ZERO.fullmatch(time_zone) else "none"
