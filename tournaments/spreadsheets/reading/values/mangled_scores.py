"""Recovers a score such as "3-1" that a spreadsheet has turned into a date or a time."""

import re
from collections.abc import Iterable, Sequence

from core.errors import Invalid
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values.cells import normalize
from tournaments.spreadsheets.reading.values.dates import WrittenDate, month_number, parse_date
from tournaments.spreadsheets.reading.wording import quote

_AS_A_TIME = re.compile(r"(\d\d?):(\d\d):00( am)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-. ]+([a-z]{3,})\.?")
_MONTH_AND_YEAR = re.compile(r"([a-z]{3,})\.?[- ](\d\d)")
#: "3-17" becomes 1 March 2017. No race is longer than 22 games, so a later year is the one in which it was typed.
_COULD_BE_GAMES = range(2001, 2023)
_RETYPE = "Format the column as text and type it again, or give each side a column."


class ScoreRecovery:
    def __init__(self, cells: Iterable[str], report: ImportReport) -> None:
        """`cells` are all the file's scores."""
        self.report = report
        #: The years in which these scores were typed, so far as the dates that they became can tell.
        dates = filter(None, map(_date_in, cells))
        self.typed_in = {each.year for each in dates if 1 not in (each.day, each.unordered and each.month)}

    def recover(self, text: str, where: str) -> tuple[int, int] | None:
        """Return two sides' figures, or None if the cell is neither a date nor a time."""
        words = normalize(text).casefold()
        if found := _AS_A_TIME.fullmatch(words):
            return int(found[1]) % 12 if found[3] else int(found[1]), int(found[2])
        if (found := _DAY_AND_MONTH.fullmatch(words)) and (month := month_number(found[2])):
            return self._from_day_and_month(text, where, int(found[1]), month)
        if (found := _MONTH_AND_YEAR.fullmatch(words)) and (month := month_number(found[1])):
            return month, int(found[2])
        as_a_date = _date_in(text)
        return as_a_date and self._from_a_whole_date(text, where, as_a_date)

    def _from_a_whole_date(self, text: str, where: str, as_a_date: WrittenDate) -> tuple[int, int]:
        year, month, day, _, unordered = as_a_date
        if year == 2000 and 1 in (day, month):
            return day * month, 0
        if (day == 1 or (unordered and month == 1)) and year in _COULD_BE_GAMES and year not in self.typed_in:
            raise Invalid(f"the spreadsheet has made this score a date, {quote(text)}, beyond recovery. {_RETYPE}")
        if not unordered or day == month:
            return self._from_day_and_month(text, where, day, month)
        # It is shown in the order in which it was typed, unless the file has since been saved in another country.
        options = [("shown", f"{day}–{month}"), ("reversed", f"{month}–{day}")]
        return (month, day) if self._ask("score-order", text, where, options) == "reversed" else (day, month)

    def _from_day_and_month(self, text: str, where: str, day: int, month: int) -> tuple[int, int]:
        options = [("dmy", f"{day}–{month}, if it puts days first"), ("mdy", f"{month}–{day}, if it puts months first")]
        if day == month or self._ask("scores", text, where, options) != "mdy":
            return day, month
        if day > 12:
            raise Invalid(f"{quote(text)} could have been {month}-{day} or {day}-{month}. {_RETYPE}")
        return month, day

    def _ask(self, key: str, text: str, where: str, options: Sequence[tuple[str, str]]) -> str:
        question = f"{where}: the spreadsheet has turned a score into the date {quote(text)}. What was typed?"
        return self.report.ask(key, question, options)


def _date_in(text: str) -> WrittenDate | None:
    try:
        found = parse_date(text)
    except Invalid:
        return None
    return found if found.year else None
