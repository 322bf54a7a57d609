"""Past results. One that the club already has is left out, but identical rows in one file are separate results."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.utils import timezone

from tournaments.clubs.names import name_key
from tournaments.models import Club, Result
from tournaments.ratings.reckoning import pool_of
from tournaments.ratings.score_lines import score_lines
from tournaments.spreadsheets.plan import NewResult, NewSide, Plan, Progress, part_of, watched
from tournaments.spreadsheets.reading.cells import yes_or_no
from tournaments.spreadsheets.reading.dates import Dates, When
from tournaments.spreadsheets.reading.report import PREVIEW_ROWS, Report, counted, quoted
from tournaments.spreadsheets.reading.scores import Scores, figures
from tournaments.spreadsheets.reading.tables import Line
from tournaments.spreadsheets.roster import Roster

_KEY_PREFIX = "import:"
_DITTO = ("", '"', "''", "”", "〃", "ditto")
_key_of = lru_cache(16384)(name_key)


class _Row(NamedTuple):
    line: Line
    when: When
    names: list[list[str]]
    games: list[int]
    points: list[int] | None
    hang_jacks: list[int] | None
    rated: bool


def plan_results(club: Club, lines: Sequence[Line], report: Report, progress: Progress) -> Plan:
    zone, roster = ZoneInfo(club.time_zone), Roster.of_players(club, report)
    of_players = [line for line in lines if not line.read("teams", yes_or_no)]
    if left_out := len(lines) - len(of_players):
        report.notes.append(
            f"{counted(left_out, 'match', 'matches')} between teams belong in an event, and are left out."
        )
    reader = _Reader(of_players, report, roster, zone)
    rows = _keyed(club, filter(None, map(reader.read, watched(of_players, part_of(progress, 0, 0.6)))), zone)
    read = len(rows)

    # A row that has been imported stays known by its key, though its result be corrected or its players renamed.
    imported = club.results.filter(key__startswith=_KEY_PREFIX).exclude(status=Result.Status.STAGED).order_by()
    claimed = {pk for key, pk in imported.values_list("key", "pk").iterator() if rows.pop(key, None)}
    for row in rows.values():
        for side, names in zip("abcd", row.names, strict=False):
            for name in names:
                roster.find(name, row.line, f"side_{side}")
    roster.point_out_near_duplicates()

    plan, had = Plan(players=roster.new), _Had(club, [row.when.at for row in rows.values()], claimed, zone)
    report.show("Date", "Side A", "Games", "Side B")
    for key, row in watched(list(rows.items()), part_of(progress, 0.6, 1)):
        sides = _sides(row, roster)
        if not row.line.at_fault and not had.claim(row.when, sides):
            plan.results.append(NewResult(key, row.when.at, row.rated, sides))
            if len(report.preview) <= PREVIEW_ROWS:
                first, *others = (" & ".join(player.name for player in side.players) for side in sides)
                report.show(in_words(row.when, zone), first, "–".join(map(str, row.games)), " v ".join(others))
    report.known = read - len(plan.results)
    report.add(len(plan.results), "result")
    roster.count_new()
    if plan.results:
        first_day, last_day = (When(end(each.played_at for each in plan.results), False) for end in (min, max))
        report.notes.insert(0, f"The results run from {in_words(first_day, zone)} to {in_words(last_day, zone)}.")
    return plan


def in_words(when: When, zone: ZoneInfo) -> str:
    local = when.at.astimezone(zone)
    return f"{local.day} {local:%b %Y}{f', {local:%H:%M}' if when.timed else ''}"


def check_played(line: Line, when: When | None) -> None:
    """A day's grace allows for a club whose time zone has not been set."""
    if when and when.at > timezone.now() + timedelta(days=1):
        line.fault("date", f"{quoted(line['date'])} is in the future, so it cannot have a score yet.")


class _Reader:
    def __init__(self, lines: Sequence[Line], report: Report, roster: Roster, zone: ZoneInfo) -> None:
        self.report, self.roster = report, roster
        self.dates, self.scores = Dates(lines, report, zone), Scores(lines, report)
        self.above: When | None = None
        self.written_above: tuple[str, str] | None = None
        self.fills_down: bool | None = None

    def read(self, line: Line) -> _Row | None:
        sides = "ab" + "".join(side for side in "cd" if line[f"side_{side}"])
        when, names = self._when(line), [self.roster.line_up(line, side) for side in sides]
        if not line.at_fault and (pool_of(map(len, names)) is None or sum(map(len, names)) > 4):
            line.fault("side_b", "give two, three or four single players, or two pairs.")
        points, hang_jacks = figures(line, "points", sides), figures(line, "hang_jacks", sides)
        games, rated = self._games(line, sides, points), line.read("rated", yes_or_no) is not False
        return _Row(line, when, names, games, points, hang_jacks, rated) if when and not line.at_fault else None

    def _when(self, line: Line) -> When | None:
        if line["date"].casefold() not in _DITTO:
            # Most rows have the date of the row above.
            if (written := (line["date"], line["time"])) != self.written_above:
                self.above = self.dates.of(line)
                check_played(line, self.above)
                self.written_above = None if line.at_fault else written
            return self.above
        if self.above and self.fills_down is None:
            text = f"{line.where('date')}: the date is missing. Was such a row played on the same day as the one above?"
            options = [("above", "Yes, use the date above"), ("no", "No, it is a mistake")]
            self.fills_down = self.report.ask("blank-dates", text, options) != "no"
        if not (self.above and self.fills_down):
            line.fault("date", "the date is missing.")
        return self.above

    def _games(self, line: Line, sides: str, points: list[int] | None) -> list[int]:
        column = next(filter(line.has, ("games_a", "score", "points_a")), None)
        if column is None:
            return [1] + [0] * (len(sides) - 1)
        faults = self.report.fault_count
        if column == "points_a":
            games = points and [int(each == max(points)) for each in points]
        else:
            games = self.scores.of(line, sides)
        if self.report.fault_count > faults:
            return []
        if not games or not any(games):
            line.fault(column, "a result needs at least one game." if games else "the score is missing.")
        elif column == "points_a" and sum(games) > 1:
            line.fault(column, "a game cannot end level.")
        elif line.layout.by_winner and games[0] < max(games):
            line.fault(column, "the winner has fewer games than the loser.")
        return games or []


def _keyed(club: Club, rows: Iterable[_Row], zone: ZoneInfo) -> dict[str, _Row]:
    """A key says what a row holds, and how many like it came before."""
    keyed: dict[str, _Row] = {}
    seen: Counter[str] = Counter()
    for row in rows:
        sides = sorted(zip((sorted(map(_key_of, names)) for names in row.names), row.games, strict=True))
        local = row.when.at.astimezone(zone).replace(tzinfo=None)
        # It begins with the time, so that keys are written in the order of their index.
        digest = f"{local.isoformat(timespec='minutes')}:{blake2b(ascii(sides).encode(), digest_size=10).hexdigest()}"
        seen[digest] += 1
        keyed[f"{_KEY_PREFIX}{club.pk}:{digest}:{seen[digest]}"] = row
    return keyed


def _sides(row: _Row, roster: Roster) -> list[NewSide]:
    sides, everyone = [], set()
    for at, names in enumerate(row.names):
        column = f"side_{'abcd'[at]}"
        players = [roster.find(name, row.line, column).real for name in names]
        for player in players:
            if player in everyone:
                row.line.fault(column, f"{player.name} is named twice in this row.")
            everyone.add(player)
        points, hang_jacks = (each[at] if each else None for each in (row.points, row.hang_jacks))
        sides.append(NewSide(players, row.games[at], points, hang_jacks))
    return sides


class _Had:
    """The club's results that came in some other way, each of which can stand for one row."""

    def __init__(self, club: Club, times: Sequence[datetime], claimed: set[int], zone: ZoneInfo) -> None:
        self.zone = zone
        self.times: dict[Hashable, list[When]] = defaultdict(list)
        if times:
            span = (min(times) - timedelta(days=2), max(times) + timedelta(days=2))
            for line in score_lines(club.results.filter(status=Result.Status.STANDS, played_at__range=span)):
                if line.id not in claimed:
                    local = line.played_at.astimezone(zone)
                    what = self._what(local, ((side.players, side.games) for side in line.sides))
                    self.times[what].append(When(line.played_at, bool(local.hour or local.minute)))

    def claim(self, when: When, sides: Sequence[NewSide]) -> bool:
        if not self.times:
            return False
        ids = (([player.pk or 0 for player in side.players], side.games) for side in sides)
        times = self.times.get(self._what(when.at.astimezone(self.zone), ids), [])
        for each in times:
            if not (when.timed and each.timed) or abs(each.at - when.at) < timedelta(minutes=1):
                times.remove(each)
                return True
        return False

    @staticmethod
    def _what(local: datetime, sides: Iterable[tuple[Sequence[int], int]]) -> Hashable:
        return local.date(), *sorted((*sorted(players), games) for players, games in sides)
