"""A league's fixture list, across divisions that share a match night and may share venues.

Each division follows de Werra's timetable, in which home and away alternate with at most one repeat in each half of the
season. Every position in that timetable has an opposite, which is away whenever the first is at home, even across
divisions of different sizes. The search therefore gives opposite positions to teams that share a venue.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import combinations, count
from typing import NamedTuple

MAX_ENTRIES = 32
_SWAPS = 20_000


class WeekFixture(NamedTuple):
    #: The week, counted from 1. It is the same date in every division.
    round: int
    division: int
    #: Indexes into the division's entries. If `away` is None, `home` has the week off.
    home: int
    away: int | None


class DivisionEntry(NamedTuple):
    division: int
    entry: int


#: Returns whether, in a given week, a venue or a `DivisionEntry` has a match in some other competition.
IsTaken = Callable[[int, Hashable], bool]


def build_fixture_list(
    venues: Sequence[Sequence[Hashable]], legs: int, rng: random.Random, is_taken: IsTaken = lambda *_: False
) -> list[WeekFixture]:
    """Return a season's fixtures. `venues` lists each division's entries' venues, with None for no venue.

    No venue or entry has two matches in one week. Extra weeks are added if the usual number is not enough.
    """
    half = usual_weeks(list(map(len, venues)), 1)
    tables = [list(_timetable(len(division), half, legs)) for division in venues]
    taken = {
        venue: sum(is_taken(week, venue) << week for week in range(1, half * legs + 1))
        for venue in {venue for division in venues for venue in division} - {None}
    }
    holders = _assign_positions(venues, tables, taken, rng)
    fixtures = [
        WeekFixture(week, number, holders[number][home], None if away is None else holders[number][away])
        for number, table in enumerate(tables)
        for week, home, away in table
    ]
    return sorted(_move_clashes(fixtures, venues, is_taken), key=lambda fixture: fixture[:2])


def usual_weeks(sizes: Sequence[int], legs: int) -> int:
    """Return the number of weeks that divisions of these sizes need if no venue clashes."""
    return legs * max(size - 1 + size % 2 for size in sizes)


def late_fixtures(
    rivals: int, legs: int, weeks: int, is_free: Callable[[int, int, bool], bool]
) -> Iterator[tuple[int, int, bool]]:
    """Yield (week, rival, at home) for each match of an entry that joins in mid-season.

    `is_free` takes the same three values, with weeks and rivals counted from 0. The season has `weeks` left, and is
    extended if necessary. Each week goes to the rival who has the fewest free weeks to spare.
    """
    free = [
        [any(is_free(week, rival, at_home) for at_home in (True, False)) for week in range(weeks)]
        for rival in range(rivals)
    ]
    matches_left, arranged, was_home = [legs] * rivals, set[tuple[int, bool]](), True
    for week in count():
        if not any(matches_left):
            return
        homes = sum(at_home for _, at_home in arranged)
        so_far = {True: homes, False: len(arranged) - homes}
        room = [at_home for at_home in (not was_home, was_home) if 2 * so_far[at_home] < rivals * legs]
        choices = [
            (rival, at_home)
            for at_home in room
            for rival in range(rivals)
            if matches_left[rival] and (rival, at_home) not in arranged and is_free(week, rival, at_home)
        ]
        if choices:
            rival, was_home = min(
                choices, key=lambda choice: sum(free[choice[0]][week + 1 :]) - matches_left[choice[0]]
            )
            matches_left[rival] -= 1
            arranged.add((rival, was_home))
            yield week, rival, was_home


def match_nights(start: date, weekday: int, blank: Sequence[date]) -> Iterator[date]:
    """Yield weekly dates on a weekday (Monday is 0), skipping each Monday-to-Sunday week that has a `blank` date."""
    skipped = {day.isocalendar()[:2] for day in blank}
    first = start + timedelta(days=(weekday - start.weekday()) % 7)
    return (night for weeks in count() if (night := first + timedelta(weeks=weeks)).isocalendar()[:2] not in skipped)


def order_of_weeks(league: int, cup: int, play_offs: int) -> list[tuple[str, int]]:
    """Return (kind, round) for each week. Cup rounds are spread among the league's, and play-offs come last."""
    weeks = [(float(number), 0, "league", number) for number in range(1, league + 1)]
    weeks += [(league * number / cup, 1, "cup", number) for number in range(1, cup + 1)]
    return [week[2:] for week in sorted(weeks)] + [("play-offs", number) for number in range(1, play_offs + 1)]


def _timetable(size: int, half: int, legs: int) -> Iterator[tuple[int, int, int | None]]:
    """Yield (week, home, away) for one division, with timetable positions in place of entries.

    `half` is the number of weeks in half a season. The return matches start with those of week 2 and end with those of
    week 1, because repeating the weeks in the same order would give someone three home matches in a row.
    """
    turning = size - 1 + size % 2
    for week in range(turning):
        meetings = [((week + step) % turning, (week - step) % turning) for step in range(1, turning // 2 + 1)]
        meetings = [(one, other) if step % 2 else (other, one) for step, (one, other) in enumerate(meetings, 1)]
        if size % 2 == 0:
            meetings.append((turning, week) if week % 2 else (week, turning))
        for leg, number in enumerate([week + 1, half + (week - 1) % half + 1][:legs]):
            yield from ((number, away, home) if leg else (number, home, away) for home, away in meetings)
            if size % 2:
                yield number, week, None


def _assign_positions(
    venues: Sequence[Sequence[Hashable]],
    tables: Sequence[Sequence[tuple[int, int, int | None]]],
    taken: Mapping[Hashable, int],
    rng: random.Random,
) -> list[list[int]]:
    """Return the entry at each timetable position. Entries swap until no venue clashes, or the search gives up.

    Sets of weeks are bit masks. `taken` has the weeks in which another competition uses each venue.
    """
    at_home = [[0] * len(division) for division in venues]
    for weeks, table in zip(at_home, tables, strict=True):
        for week, home, away in table:
            weeks[home] |= (away is not None) << week
    places = [rng.sample(range(len(division)), len(division)) for division in venues]
    sharing = defaultdict(list)
    for number, division in enumerate(venues):
        for entry, venue in enumerate(division):
            sharing[venue].append((number, entry))
    sharing[None] = []

    def clashes(*to_check: Hashable) -> int:
        """Return a cost for these venues: 1 for each week of a clash, and 2 for each pair of hosts that clash."""
        total = 0
        for venue in set(to_check):
            hosts = [at_home[number][places[number][entry]] for number, entry in sharing[venue]]
            for one, other in combinations([taken.get(venue, 0), *hosts], 2):
                total += (one & other).bit_count() + 2 * bool(one & other)
        return total

    cost = clashes(*sharing)
    best, fewest = [list(positions) for positions in places], cost
    movable = [host for group in sharing.values() for host in group]
    for _ in range(_SWAPS):
        if fewest == 0:
            break
        number, one = rng.choice(movable)
        other, division_places = rng.randrange(len(venues[number])), places[number]
        touched = venues[number][one], venues[number][other]
        before = clashes(*touched)
        division_places[one], division_places[other] = division_places[other], division_places[one]
        worse = clashes(*touched) - before
        if worse > 0 and rng.random() > 0.25**worse:
            division_places[one], division_places[other] = division_places[other], division_places[one]
        elif (cost := cost + worse) < fewest:
            best, fewest = [list(positions) for positions in places], cost
    return [sorted(range(len(positions)), key=positions.__getitem__) for positions in best]


def _move_clashes(
    fixtures: Sequence[WeekFixture], venues: Sequence[Sequence[Hashable]], is_taken: IsTaken
) -> list[WeekFixture]:
    """Move each match that clashes to the nearest week in which its venue and both its entries are free."""
    busy: set[tuple[int, Hashable]] = set()
    placed = [fixture for fixture in fixtures if fixture.away is None]

    def place(fixture: WeekFixture, week: int) -> bool:
        assert fixture.away is not None
        needs: list[Hashable] = [DivisionEntry(fixture.division, entry) for entry in (fixture.home, fixture.away)]
        needs += [venue] if (venue := venues[fixture.division][fixture.home]) is not None else []
        if free := not any((week, need) in busy or is_taken(week, need) for need in needs):
            busy.update((week, need) for need in needs)
            placed.append(fixture._replace(round=week))
        return free

    last = max(fixture.round for fixture in fixtures)
    for fixture in [fixture for fixture in fixtures if fixture.away is not None and not place(fixture, fixture.round)]:
        nearest = sorted(range(1, last + 1), key=lambda week: abs(week - fixture.round))
        if not any(place(fixture, week) for week in nearest):
            last = next(week for week in count(last + 1) if place(fixture, week))
    return placed
