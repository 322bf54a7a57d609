"""Games won, from a column for each side or from one such as "3-1", which a spreadsheet may have made a date."""

import re
from collections.abc import Sequence
from functools import partial

from tournaments.errors import Invalid
from tournaments.spreadsheets.reading.cells import tidy, whole
from tournaments.spreadsheets.reading.dates import Written, month_number, written
from tournaments.spreadsheets.reading.report import Report, quoted
from tournaments.spreadsheets.reading.tables import Line

_PLAIN = re.compile(r"\(?\d{1,4}( ?(-|:|/|to|vs?\.?) ?\d{1,4}){1,3}\)?")
_AS_A_TIME = re.compile(r"(\d\d?):(\d\d):00( am)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-. ]+([a-z]{3,})\.?")
_MONTH_AND_YEAR = re.compile(r"([a-z]{3,})\.?[- ](\d\d)")
#: "3-17" becomes 1 March 2017. No race is longer than 22 games, so a later year is the one in which it was typed.
_COULD_BE_GAMES = range(2001, 2023)
_RETYPE = "Format the column as text and type it again, or give each side a column."
NOT_PLAYED = ("", "-", "v", "vs", "p", "p-p", "postponed", "tbc", "tba", "tbd")


class Scores:
    def __init__(self, lines: Sequence[Line], report: Report) -> None:
        self.report = report
        self.answers: dict[str, str] = {}
        self.known: dict[tuple[str, int], list[int]] = {}
        #: The years in which these scores were typed, so far as the dates that they became can tell.
        dates = filter(None, map(_date_in, {line["score"] for line in lines}))
        self.typed_in = {each.year for each in dates if 1 not in (each.day, each.unordered and each.month)}

    def of(self, line: Line, sides: str) -> list[int] | None:
        """None if it has no score, or a faulty one."""
        if line.has("games_a"):
            return figures(line, "games", sides, required=True)
        if (line["score"], len(sides)) not in self.known:
            games = line.read("score", partial(self._games, line, len(sides)))
            if games is None:
                return None
            self.known[line["score"], len(sides)] = games
        return list(self.known[line["score"], len(sides)])

    def _games(self, line: Line, sides: int, text: str) -> list[int]:
        words = tidy(text).casefold().removeprefix("=").strip('"')
        numbers = [int(each) for each in re.findall(r"\d+", words)]
        if _PLAIN.fullmatch(words) and len(numbers) == sides and max(numbers) < 1900:
            return numbers
        if sides == 2:
            if found := _AS_A_TIME.fullmatch(words):
                return [numbers[0] % 12 if found[3] else numbers[0], numbers[1]]
            if (found := _DAY_AND_MONTH.fullmatch(words)) and (month := month_number(found[2])):
                return self._from_a_date(line, numbers[0], month)
            if (found := _MONTH_AND_YEAR.fullmatch(words)) and (month := month_number(found[1])):
                return [month, numbers[0]]
            if as_a_date := _date_in(text):
                return self._from_a_whole_date(line, as_a_date)
        raise Invalid(f"{quoted(text)} is not a score such as {'-'.join('3102'[:sides])}.")

    def _from_a_whole_date(self, line: Line, as_a_date: Written) -> list[int]:
        (year, month, day, _, unordered), text = as_a_date, line["score"]
        if year == 2000 and 1 in (day, month):
            return [day * month, 0]
        if (day == 1 or (unordered and month == 1)) and year in _COULD_BE_GAMES and year not in self.typed_in:
            raise Invalid(f"the spreadsheet has made this score a date, {quoted(text)}, beyond recovery. {_RETYPE}")
        if not unordered or day == month:
            return self._from_a_date(line, day, month)
        # It is shown in the order in which it was typed, unless the file has since been saved in another country.
        options = [("shown", f"{day}–{month}"), ("reversed", f"{month}–{day}")]
        return [month, day] if self._ask("score-order", line, options) == "reversed" else [day, month]

    def _from_a_date(self, line: Line, day: int, month: int) -> list[int]:
        options = [("dmy", f"{day}–{month}, if it puts days first"), ("mdy", f"{month}–{day}, if it puts months first")]
        if day == month or self._ask("scores", line, options) != "mdy":
            return [day, month]
        if day > 12:
            raise Invalid(f"{quoted(line['score'])} could have been {month}-{day} or {day}-{month}. {_RETYPE}")
        return [month, day]

    def _ask(self, key: str, line: Line, options: Sequence[tuple[str, str]]) -> str:
        """Once, for the whole file."""
        if key not in self.answers:
            made = f"the spreadsheet has turned a score into the date {quoted(line['score'])}"
            self.answers[key] = self.report.ask(key, f"{line.where('score')}: {made}. What was typed?", options)
        return self.answers[key]


def _date_in(text: str) -> Written | None:
    try:
        return written(text)
    except Invalid:
        return None


def figures(line: Line, name: str, sides: str, *, required: bool = False) -> list[int] | None:
    """One for each side, or None if none is given. Unless they are `required`, a blank beside a figure is nil."""
    if not line.has(f"{name}_a"):
        return None
    fields = [f"{name}_{side}" for side in sides]
    blank = [field for field in fields if not line[field]]
    if blank == fields:
        return None
    if required:
        for field in blank:
            line.fault(field, "this side’s games are missing. Write 0 for none.")
    return [line.read(field, _points if name == "points" else whole) or 0 for field in fields]


def _points(text: str) -> int:
    return whole(text, -9999, 99_999)
