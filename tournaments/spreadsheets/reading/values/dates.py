"""Parses dates and times in any usual format. The whole file, or a question, decides if the day comes first."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

from core.errors import Invalid
from tournaments.spreadsheets.reading.lines import SheetLine
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.values import marks
from tournaments.spreadsheets.reading.values.cells import normalize_text, parse_whole_number
from tournaments.spreadsheets.reading.wording import format_count, quote

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b\.?|\b(the|of|at)\b|(?<=\d)(st|nd|rd|th)\b")
_ONLY_A_WEEKDAY = re.compile(r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?")
#: A remark beside a date is a weekday such as "(Sun)", or "(P)" for a postponed match.
_REMARK = re.compile(r"\([^()]*\)|\*+$")
_CLOCK = r"(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?|(?:\.(\d\d))?(?= ?[ap]\.?m))(?: ?([ap])(?:\.?m\.?)?)?"
_WITH_CLOCK = re.compile(rf"(?:^|[ ,]+|(?<=\d)t){_CLOCK} ?(z|utc|gmt|[-+]\d\d(?::?\d\d)?)?$")
#: Spreadsheets store a date as days since this epoch. Only numbers in this range (1954 to 2119) are taken for dates.
_EPOCH, _SERIALS = date(1899, 12, 30), range(20_000, 80_000)


class WrittenDate(NamedTuple):
    """A date as a cell gives it. A missing year is 0. If `unordered`, the day and month may be the other way round."""

    year: int
    month: int
    day: int
    clock: time | None = None
    unordered: bool = False


class RowTime(NamedTuple):
    at: datetime
    #: This is False for a date with no time, or with 00:00, which is how programs write a date alone.
    timed: bool


def month_number(word: str) -> int | None:
    names = _MONTHS.split()
    return next((number for number, name in enumerate(names, 1) if len(word) > 2 and name.startswith(word)), None)


def is_weekday(word: str) -> bool:
    return bool(_ONLY_A_WEEKDAY.fullmatch(word))


def find_remarks(text: str) -> list[str]:
    return _REMARK.findall(text) if "(" in text else []


@lru_cache(16384)
def parse_date(text: str) -> WrittenDate:
    rest, clock = _split_off_time(_REMARK.sub(" ", normalize_text(text).casefold()).strip(), text)
    if re.fullmatch(r"\d{5}([.,]\d+)?", rest) and int(rest[:5]) in _SERIALS:
        moment = datetime.combine(_EPOCH, time()) + timedelta(seconds=round(float(rest.replace(",", ".")) * 86400))
        return WrittenDate(moment.year, moment.month, moment.day, moment.time() if rest[5:] else None)
    parts = re.findall(r"\d+|[^\W\d_]+", _WEEKDAY.sub(" ", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", rest)))
    numbers = [part for part in parts if part.isdecimal()]
    months = [month_number(part) for part in parts if not part.isdecimal()]
    if len(parts) == 2 and None not in months and max(map(len, numbers), default=3) < 3:
        return WrittenDate(0, (months[0] or 0) if months else int(numbers[1]), int(numbers[0]), clock, not months)
    if len(parts) == 3 and len(months) < 2 and None not in months:
        year_first = len(numbers[0]) == 4
        year, others = numbers.pop(0 if year_first else -1), list(map(int, numbers))
        month, day = (months[0] or 0, *others) if months else others[:: 1 if year_first else -1]
        if len(year) in (2, 4):
            return WrittenDate(_full_year(year), month, day, clock, not (months or year_first))
    raise Invalid(f"{quote(text)} is not a date. Write one such as 2024-03-31.")


def parse_time(text: str) -> time | None:
    """Parse a time of day. Return None for a placeholder such as "TBC"."""
    if marks.is_blank(text):
        return None
    words = re.sub(r"^(\d\d?)[.h](\d\d)$", r"\1:\2", normalize_text(text).casefold())
    rest, clock = _split_off_time(words, text)
    if rest or clock is None:
        raise Invalid(f"{quote(text)} is not a time. Write one such as 19:30.")
    return clock


def parse_unambiguous_date(text: str) -> date:
    """Parse a date that was typed as an answer. Refuse a date whose day and month could be reversed."""
    with suppress(ValueError, OverflowError):
        year, month, day, _, unordered = parse_date(text)
        if not unordered and 1900 <= year < 2200:
            return date(year, month, day)
    raise Invalid(f"{quote(text)} is not a date such as 2024-03-31.")


class DateReader:
    """Parses a file's dates and times, after studying all the dates to learn their format."""

    def __init__(self, lines: Sequence[SheetLine], report: ImportReport, zone: tzinfo) -> None:
        self.zone = zone
        self.examples: dict[str, tuple[WrittenDate, SheetLine]] = {}
        for line in lines:
            if (text := line["date"]) and text not in self.examples:
                with suppress(Invalid):
                    self.examples[text] = (parse_date(text), line)
        self.order = self._detect_order(report)
        self.swapped = self._detect_swapped(report)
        self.years = self._ask_for_years(report)

    def read(self, line: SheetLine) -> RowTime | None:
        day, clock = line.read("date", self._parse_day), line.read("time", parse_time)
        if day is None:
            return None
        clock = clock or day[1]
        moment = datetime.combine(day[0], clock or time())
        return RowTime(moment if moment.tzinfo else moment.replace(tzinfo=self.zone), clock not in (None, time()))

    def _parse_day(self, text: str) -> tuple[date, time | None]:
        year, month, day, clock, unordered = self.examples[text][0] if text in self.examples else parse_date(text)
        if self.order == "mdy" if unordered else self.swapped:
            month, day = day, month
        if not (year := year or self.years.get(text, 0)):
            raise Invalid(f"{quote(text)} needs a day, a month and a year.")
        if not 1900 <= year < 2200:
            raise Invalid(f"{quote(text)} is not in a year from 1900 to 2199.")
        try:
            return date(year, month, day), clock
        except (ValueError, OverflowError) as error:
            how = f", with the {'month' if self.order == 'mdy' else 'day'} first" if unordered else ""
            raise Invalid(f"there is no such date as {quote(text)}{how}.") from error

    def _detect_order(self, report: ImportReport) -> str:
        """Return "dmy" or "mdy", asking if no date shows the order. Return "" if it is unanswered or irrelevant."""
        unordered = [(written, line) for written, line in self.examples.values() if written.unordered]
        day_first = sum(written.month <= 12 < written.day <= 31 for written, _ in unordered)
        month_first = sum(written.day <= 12 < written.month <= 31 for written, _ in unordered)
        if day_first or month_first:
            # A date that contradicts the majority, or the answer given for this file, then becomes a fault.
            return report.answers.get("dates") or ("dmy" if day_first >= month_first else "mdy")
        for written, line in unordered:
            if written.day != written.month and 0 < written.day <= 12 and 0 < written.month <= 12:
                options = [
                    ("dmy", f"The day: {_format_date(written.year, written.month, written.day)}"),
                    ("mdy", f"The month: {_format_date(written.year, written.day, written.month)}"),
                ]
                text = f"{line.where('date')}: which comes first in {quote(line['date'])}, the day or the month?"
                return report.ask("dates", text, options)
        return ""

    def _ask_for_years(self, report: ImportReport) -> dict[str, int]:
        """Return a year for each date, if the file gives no years, by asking for the year of the first date.

        A jump of more than six months between consecutive dates is taken to cross into the next or the previous year.
        """
        if not self.examples or any(written.year for written, _ in self.examples.values()):
            return {}
        text, (_, line) = next(iter(self.examples.items()))
        question = f"{line.where('date')}: the dates have no year. In which year is {quote(text)}?"
        # Until the question is answered, the leap year 2000 is used, so that no date is impossible or in the future.
        year, years, last = report.ask_typed("year", question, "year", _parse_year) or 2000, {}, 0
        for text, (written, _) in self.examples.items():
            month = written.day if written.unordered and self.order == "mdy" else written.month
            year += (last - month > 6) - (month - last > 6) if last else 0
            years[text], last = year, month
        return years

    def _detect_swapped(self, report: ImportReport) -> bool:
        """Return whether the spreadsheet swapped the day and month in some dates. If that seems likely, ask.

        A spreadsheet that expects the month first stores 3/4/2024 as 4 March, but leaves 13/4/2024 as text.
        """
        as_text = [written for written, _ in self.examples.values() if written.unordered]
        converted = [(written, line) for written, line in self.examples.values() if not written.unordered]
        doubtful = [(written, line) for written, line in converted if 0 != written.day != written.month != 0]
        if not (as_text and doubtful) or any(max(written.day, written.month) > 12 for written, _ in converted):
            return False
        if any(max(written.day, written.month) <= 12 for written in as_text):
            return False
        (year, month, day, *_), line = doubtful[0]
        text = (
            f"{line.where('date')}: the spreadsheet may have swapped the day and the month in "
            f"{format_count(len(doubtful), 'date')}, as it left those after the 12th as text. Which day is this?"
        )
        options = [("no", _format_date(year, month, day)), ("yes", _format_date(year, day, month))]
        return report.ask("swapped", text, options) == "yes"


def _format_date(year: int, month: int, day: int) -> str:
    return f"{day} {_MONTHS.split()[month - 1].title()} {year or ''}".strip()


def _parse_year(text: str) -> int:
    return parse_whole_number(text, 1900, 2199)


def _full_year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else int(digits) + (2000 if int(digits) < 69 else 1900)


def _split_off_time(words: str, text: str) -> tuple[str, time | None]:
    parts = _WITH_CLOCK.search(words)
    if parts is None:
        return words, None
    hour, minute, second, fraction, after_a_dot, half, offset = parts.groups("")
    hours = int(hour) % 12 + 12 * (half == "p") if half and int(hour) <= 12 else int(hour)
    zone = "Z" if offset.isalpha() else offset
    try:
        clock = time.fromisoformat(f"{hours:02}:{minute or after_a_dot or '00'}:{second or '00'}.{fraction or 0}{zone}")
    except ValueError as error:
        raise Invalid(f"there is no such time as {quote(text)}.") from error
    return words[: parts.start()], clock
