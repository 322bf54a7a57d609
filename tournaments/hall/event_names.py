"""Works out a recurring event's next name and day from its last. "Club Night 7" becomes "Club Night 8"."""

import calendar
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from itertools import count

from tournaments.models.accounts import NAME_LENGTH

_MONTHS = [name.lower() for name in calendar.month_name]
_PARTS = {
    "D": r"(?P<day>\d\d?)(?P<th>st|nd|rd|th)?",
    "M": r"(?P<month>\d\d?)",
    "N": rf"(?P<month>{'|'.join(f'{name}|{name[:3]}' for name in _MONTHS[1:])}|sept)",
    "Y": r"(?P<year>\d{4})",
    "Z": r"(?P<year>\d\d)",
}
#: Groups of date formats, the fullest first. If two in a group match, the one nearest to the event's date is used.
_DATE_FORMATS = [
    [re.compile(rf"(?<!\w){shape.format(**_PARTS)}(?!\w)", re.IGNORECASE) for shape in formats]
    for formats in (
        [r"{Y}-{M}-{D}", r"{D}[/.-]{M}[/.-]{Y}", r"{M}[/.-]{D}[/.-]{Y}"],
        [r"{D}[/.]{M}[/.]{Z}", r"{M}[/.]{D}[/.]{Z}"],
        [r"{D} (?:of )?{N}\.?,? {Y}", r"{N}\.? {D},? {Y}"],
        [r"{D} (?:of )?{N}", r"{N}\.? {D}", r"{D}/{M}", r"{M}/{D}"],
    )
]
_MONTH = re.compile(r"\b{N}\.? {Y}\b".format(**_PARTS), re.IGNORECASE)
_YEAR = re.compile(r"(?<![\w/–-])(?:19|20)\d\d(?![\w/–-])")
_NUMBER = re.compile(
    r"(?:\b(?:week|night|round|leg|no\.?) |#| \(?(?=\d+\)?$))(?P<number>\d{1,3})\b(?![/.])", re.IGNORECASE
)


def next_name(name: str, held_on: date, today: date, is_taken: Callable[[str], bool]) -> str:
    """Return the first unused name for the event that follows `name`, which was held on `held_on`.

    A date in the name moves on by whole weeks, until it is not in the past. A month moves on by months, and a number by
    one.
    """
    return next(new for new in _candidate_names(name, held_on, today) if len(new) <= NAME_LENGTH and not is_taken(new))


def next_day(old_name: str, new_name: str, held_on: date, today: date) -> date:
    """Return the day of the event that follows one held on `held_on`, so that it agrees with its new name.

    A name that has a new month or year gives, say, the first Saturday again. Most events come round each week.
    """
    weekly = held_on + timedelta(weeks=_weeks_until(held_on, today))
    old, new = _find_date(old_name, held_on), _find_date(new_name, weekly)
    if old and new and new[1] > old[1]:
        return held_on + (new[1] - old[1])
    day = weekly
    if not old and (in_month := _MONTH.search(new_name)):
        with suppress(ValueError):
            day = _same_weekday_in(int(in_month["year"]), _parse_month(in_month["month"]), held_on)
    elif not old and (in_year := _YEAR.search(new_name)) and in_year[0] not in old_name:
        day = _same_weekday_in(int(in_year[0]), held_on.month, held_on)
    return max(day, weekly)


def _weeks_until(day: date, today: date) -> int:
    """Return the fewest whole weeks, at least one, that move a day to today or later."""
    return max(1, -((day - today).days // 7))


def _same_weekday_in(year: int, month: int, like: date) -> date:
    days = [week[like.weekday()] for week in calendar.Calendar().monthdayscalendar(year, month) if week[like.weekday()]]
    return date(year, month, days[min((like.day - 1) // 7, len(days) - 1)])


def _candidate_names(name: str, held_on: date, today: date) -> Iterator[str]:
    """Yield candidate names, each later than the last. The final ones end in a number, and never run out."""
    if written := _find_date(name, held_on):
        match, day = written
        first = _weeks_until(day, today)
        yield from (_replace_date(match, day + timedelta(weeks=weeks)) for weeks in range(first, first + 52))
    elif in_month := _MONTH.search(name):
        first = max(12 * int(in_month["year"]) + _parse_month(in_month["month"]), 12 * today.year + today.month - 1)
        for year, month in (divmod(months, 12) for months in range(first, first + 12)):
            with suppress(ValueError):
                yield _replace_date(in_month, date(year, month + 1, 1))
    elif numbered := _NUMBER.search(name):
        first, (start, end) = int(numbered["number"]) + 1, numbered.span("number")
        yield from (f"{name[:start]}{number}{name[end:]}" for number in range(first, 1000))
    elif (in_year := _YEAR.search(name)) and int(in_year[0]) < today.year:
        yield f"{name[: in_year.start()]}{today.year}{name[in_year.end() :]}"
    stem = name[: NAME_LENGTH - 8].rstrip()
    yield from (f"{stem} ({number})" if stem[-1].isdigit() else f"{stem} {number}" for number in count(2))


def _find_date(name: str, held_on: date) -> tuple[re.Match[str], date] | None:
    """Return the regex match for a date in the name, and that date. The reading nearest to `held_on` wins."""
    for formats in _DATE_FORMATS:
        readings = []
        for match in filter(None, (pattern.search(name) for pattern in formats)):
            text = match.groupdict().get("year")
            for year in [int(text) + 2000 * (len(text) == 2)] if text else range(held_on.year - 1, held_on.year + 2):
                with suppress(ValueError):
                    readings.append((match, date(year, _parse_month(match["month"]), int(match["day"]))))
        if readings := [(match, day) for match, day in readings if abs(day - held_on) <= _max_distance(match)]:
            return min(readings, key=lambda reading: abs(reading[1] - held_on))
    return None


def _max_distance(match: re.Match[str]) -> timedelta:
    """Return how far a date in a name may be from the event's day. The limit is tight for a form like "1/2 final"."""
    is_bare = match["month"].isdecimal() and "year" not in match.groupdict()
    return timedelta(days=14 if is_bare else 3650)


def _parse_month(text: str) -> int:
    return int(text) if text.isdecimal() else [name[:3] for name in _MONTHS].index(text[:3].casefold())


def _replace_date(match: re.Match[str], day: date) -> str:
    """Return the name with `day` in place of the matched date, written in the same style."""
    old = {part: text for part, text in match.groupdict().items() if text}
    numeric = old["month"].isdecimal()
    padded = any(old.get(part, "").startswith("0") for part in ("day", "month")) or (numeric and len(old["month"]) == 2)
    in_full = old["month"].lower() in _MONTHS
    month = calendar.month_name[day.month] if in_full else calendar.month_abbr[day.month]
    month = month.upper() if old["month"].isupper() else month
    new = {
        "day": str(day.day).zfill(2 if padded else 1),
        "th": "th" if 4 <= day.day % 100 <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th"),
        "month": str(day.month).zfill(2 if padded else 1) if numeric else month,
        "year": str(day.year)[-len(old.get("year", "")) :],
    }
    name = match.string
    for part in sorted(old, key=match.start, reverse=True):
        name = f"{name[: match.start(part)]}{new[part]}{name[match.end(part) :]}"
    return name
