"""Dates in any usual spelling. Whether the day or the month comes first is settled by the whole file, or asked."""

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
from tournaments.spreadsheets.reading.values.cells import normalize, parse_whole_number
from tournaments.spreadsheets.reading.wording import format_count, quote

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b\.?|\b(the|of|at)\b|(?<=\d)(st|nd|rd|th)\b")
_ONLY_A_WEEKDAY = re.compile(r"(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?")
#: Such as "(Sun)", or "(P)" for a match that was postponed.
_REMARK = re.compile(r"\([^()]*\)|\*+$")
_CLOCK = r"(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?|(?:\.(\d\d))?(?= ?[ap]\.?m))(?: ?([ap])(?:\.?m\.?)?)?"
_WITH_CLOCK = re.compile(rf"(?:^|[ ,]+|(?<=\d)t){_CLOCK} ?(z|utc|gmt|[-+]\d\d(?::?\d\d)?)?$")
#: Day 0 of a spreadsheet's serial numbers, and the span of them that can only be dates: 1954 to 2119.
_EPOCH, _SERIALS = date(1899, 12, 30), range(20_000, 80_000)


class WrittenDate(NamedTuple):
    """A date as it was written. Its year is 0 if it has none. If `unordered`, day and month may be reversed."""

    year: int
    month: int
    day: int
    clock: time | None = None
    unordered: bool = False


class RowTime(NamedTuple):
    at: datetime
    #: False for a date alone, which is taken as the start of its day. Programs write that with a time of 00:00.
    timed: bool


def month_number(word: str) -> int | None:
    return next((at for at, name in enumerate(_MONTHS.split(), 1) if len(word) > 2 and name.startswith(word)), None)


def is_weekday(word: str) -> bool:
    return bool(_ONLY_A_WEEKDAY.fullmatch(word))


def find_remarks(text: str) -> list[str]:
    return _REMARK.findall(text) if "(" in text else []


@lru_cache(16384)
def parse_date(text: str) -> WrittenDate:
    rest, clock = _without_clock(_REMARK.sub(" ", normalize(text).casefold()).strip(), text)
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
        year, rest_of_it = numbers.pop(0 if year_first else -1), [int(each) for each in numbers]
        month, day = (months[0] or 0, *rest_of_it) if months else rest_of_it[:: 1 if year_first else -1]
        if len(year) in (2, 4):
            return WrittenDate(_full_year(year), month, day, clock, not (months or year_first))
    raise Invalid(f"{quote(text)} is not a date. Write one such as 2024-03-31.")


def parse_time(text: str) -> time | None:
    """Return None for a mark such as "TBC"."""
    if marks.is_blank(text):
        return None
    words = re.sub(r"^(\d\d?)[.h](\d\d)$", r"\1:\2", normalize(text).casefold())
    rest, clock = _without_clock(words, text)
    if rest or clock is None:
        raise Invalid(f"{quote(text)} is not a time. Write one such as 19:30.")
    return clock


def parse_unambiguous_date(text: str) -> date:
    """Read a date that a person was asked for, which must leave no doubt."""
    with suppress(ValueError, OverflowError):
        year, month, day, _, unordered = parse_date(text)
        if not unordered and 1900 <= year < 2200:
            return date(year, month, day)
    raise Invalid(f"{quote(text)} is not a date such as 2024-03-31.")


class DateReader:
    """A file's date column, and its time column if it has one."""

    def __init__(self, lines: Sequence[SheetLine], report: ImportReport, zone: tzinfo) -> None:
        self.zone = zone
        self.examples: dict[str, tuple[WrittenDate, SheetLine]] = {}
        for line in lines:
            if (text := line["date"]) and text not in self.examples:
                with suppress(Invalid):
                    self.examples[text] = (parse_date(text), line)
        self.order = self._order(report)
        self.swapped = self._half_converted(report)
        self.years = self._missing_years(report)

    def of(self, line: SheetLine) -> RowTime | None:
        day, clock = line.read("date", self._day), line.read("time", parse_time)
        if day is None:
            return None
        clock = clock or day[1]
        moment = datetime.combine(day[0], clock or time())
        return RowTime(moment if moment.tzinfo else moment.replace(tzinfo=self.zone), clock not in (None, time()))

    def _day(self, text: str) -> tuple[date, time | None]:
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

    def _order(self, report: ImportReport) -> str:
        unordered = [(each, line) for each, line in self.examples.values() if each.unordered]
        day_first = sum(each.month <= 12 < each.day <= 31 for each, _ in unordered)
        month_first = sum(each.day <= 12 < each.month <= 31 for each, _ in unordered)
        if day_first or month_first:
            # Any date that goes against the rest, or against what was said of this file, is then a fault.
            return report.answers.get("dates") or ("dmy" if day_first >= month_first else "mdy")
        for each, line in unordered:
            if each.day != each.month and 0 < each.day <= 12 and 0 < each.month <= 12:
                options = [
                    ("dmy", f"The day: {_in_words(each.year, each.month, each.day)}"),
                    ("mdy", f"The month: {_in_words(each.year, each.day, each.month)}"),
                ]
                text = f"{line.where('date')}: which comes first in {quote(line['date'])}, the day or the month?"
                return report.ask("dates", text, options)
        return ""

    def _missing_years(self, report: ImportReport) -> dict[str, int]:
        """If no date has a year, ask for the first one's. A jump of over six months is then into the next or last."""
        if not self.examples or any(each.year for each, _ in self.examples.values()):
            return {}
        text, (_, line) = next(iter(self.examples.items()))
        question = f"{line.where('date')}: the dates have no year. In which year is {quote(text)}?"
        # Until it is answered, a leap year in the past keeps every row free of faults that are not its own.
        year, years, last = report.ask_for("year", question, "year", _year) or 2000, {}, 0
        for text, (each, _) in self.examples.items():
            month = each.day if each.unordered and self.order == "mdy" else each.month
            year += (last - month > 6) - (month - last > 6) if last else 0
            years[text], last = year, month
        return years

    def _half_converted(self, report: ImportReport) -> bool:
        """Ask if a spreadsheet set to the other order has turned the dates up to the 12th into wrong ones."""
        as_text = [each for each, _ in self.examples.values() if each.unordered]
        converted = [(each, line) for each, line in self.examples.values() if not each.unordered]
        doubtful = [(each, line) for each, line in converted if each.day != each.month and min(each[1:3]) > 0]
        if not (as_text and doubtful) or any(max(each.day, each.month) > 12 for each, _ in converted):
            return False
        if any(max(each.day, each.month) <= 12 for each in as_text):
            return False
        each, line = doubtful[0]
        text = (
            f"{line.where('date')}: the spreadsheet may have swapped the day and the month in "
            f"{format_count(len(doubtful), 'date')}, as it left those after the 12th as text. Which day is this?"
        )
        options = [("no", _in_words(*each[:3])), ("yes", _in_words(each.year, each.day, each.month))]
        return report.ask("swapped", text, options) == "yes"


def _in_words(year: int, month: int, day: int) -> str:
    return f"{day} {_MONTHS.split()[month - 1].title()} {year or ''}".strip()


def _year(text: str) -> int:
    return parse_whole_number(text, 1900, 2199)


def _full_year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else int(digits) + (2000 if int(digits) < 69 else 1900)


def _without_clock(words: str, text: str) -> tuple[str, time | None]:
    found = _WITH_CLOCK.search(words)
    if found is None:
        return words, None
    hour, minute, second, fraction, after_a_dot, half, offset = found.groups("")
    hours = int(hour) % 12 + 12 * (half == "p") if half and int(hour) <= 12 else int(hour)
    zone = "Z" if offset.isalpha() else offset
    try:
        clock = time.fromisoformat(f"{hours:02}:{minute or after_a_dot or '00'}:{second or '00'}.{fraction or 0}{zone}")
    except ValueError as error:
        raise Invalid(f"there is no such time as {quote(text)}.") from error
    return words[: found.start()], clock
