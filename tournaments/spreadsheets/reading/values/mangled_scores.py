"""Recovers a score such as "3-1" that a spreadsheet has turned into a date or a time."""

import re
from collections.abc import Iterable, Sequence

from core.errors import Invalid
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values.cells import normalize_text
from tournaments.spreadsheets.reading.values.dates import WrittenDate, month_number, parse_date
from tournaments.spreadsheets.reading.wording import quote

_AS_A_TIME = re.compile(r"(\d\d?):(\d\d):00( am)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-. ]+([a-z]{3,})\.?")
_MONTH_AND_YEAR = re.compile(r"([a-z]{3,})\.?[- ](\d\d)")
#: A spreadsheet turns the score "3-17" into 1 March 2017, so one of these years may really be a side's games. No side
#: is expected to win more than 22 games in a match.
_COULD_BE_GAMES = range(2001, 2023)
_RETYPE = "Format the column as text and type it again, or give each side a column."


class ScoreRecovery:
    def __init__(self, cells: Iterable[str], report: ImportReport) -> None:
        """`cells` must be all the score cells in the file."""
        self.report = report
        dates = filter(None, map(_parse_full_date, cells))
        #: The years in which the scores were typed. A spreadsheet turns "3-2" into a date in the current year. Dates on
        #: the 1st of a month are left out, because their year may come from the score, as with "3-17".
        self.typed_in = {date.year for date in dates if 1 not in (date.day, date.unordered and date.month)}

    def recover(self, text: str, where: str) -> tuple[int, int] | None:
        """Return two sides' figures, or None if the cell is neither a date nor a time."""
        words = normalize_text(text).casefold()
        if parts := _AS_A_TIME.fullmatch(words):
            return int(parts[1]) % 12 if parts[3] else int(parts[1]), int(parts[2])
        if (parts := _DAY_AND_MONTH.fullmatch(words)) and (month := month_number(parts[2])):
            return self._from_day_and_month(text, where, int(parts[1]), month)
        if (parts := _MONTH_AND_YEAR.fullmatch(words)) and (month := month_number(parts[1])):
            return month, int(parts[2])
        written = _parse_full_date(text)
        return written and self._from_a_whole_date(text, where, written)

    def _from_a_whole_date(self, text: str, where: str, written: WrittenDate) -> tuple[int, int]:
        year, month, day, _, unordered = written
        if year == 2000 and 1 in (day, month):
            return day * month, 0
        if (day == 1 or (unordered and month == 1)) and year in _COULD_BE_GAMES and year not in self.typed_in:
            raise Invalid(f"the spreadsheet has made this score a date, {quote(text)}, and lost it. {_RETYPE}")
        if not unordered or day == month:
            return self._from_day_and_month(text, where, day, month)
        # The date shows the figures in the order typed, unless the file was saved again with another country's
        # settings.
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


def _parse_full_date(text: str) -> WrittenDate | None:
    try:
        written = parse_date(text)
    except Invalid:
        return None
    return written if written.year else None
