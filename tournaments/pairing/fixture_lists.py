"""A league's fixture list, across divisions that share a match night and may share venues.

Each division follows de Werra's timetable, in which home and away alternate with at most one repeat a half, and every
place has an opposite that is away whenever it is at home. A smaller division's places keep step with a larger one's, so
the work is to give teams that share a venue opposite places.
"""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from datetime import date, timedelta
from itertools import combinations, count
from typing import NamedTuple

MAX_ENTRIES = 32
_SWAPS = 20_000


class Fixture(NamedTuple):
    #: Counted from 1, and the same week in every division.
    round: int
    division: int
    #: Indexes into the division. With no `away`, `home` has the week off.
    home: int
    away: int | None


def fixture_list(venues: Sequence[Sequence[Hashable]], legs: int, chance: random.Random) -> list[Fixture]:
    """`venues` has each division's entries' venues, with None for an entry that has none.

    A venue has one match a week. Where it has too many teams for that, the list runs to extra weeks.
    """
    half = max(len(division) - 1 + len(division) % 2 for division in venues)
    tables = [list(_timetable(len(division), half, legs)) for division in venues]
    holders = _take_places(venues, tables, chance)
    fixtures = [
        Fixture(week, number, holders[number][home], None if away is None else holders[number][away])
        for number, table in enumerate(tables)
        for week, home, away in table
    ]
    return sorted(_without_clashes(fixtures, venues), key=lambda each: each[:2])


def match_nights(start: date, weekday: int, blank: Sequence[date]) -> Iterator[date]:
    """Monday is 0. A blank date takes out its whole week, from Monday to Sunday."""
    skipped = {day.isocalendar()[:2] for day in blank}
    first = start + timedelta(days=(weekday - start.weekday()) % 7)
    return (night for weeks in count() if (night := first + timedelta(weeks=weeks)).isocalendar()[:2] not in skipped)


def order_of_weeks(league: int, cup: int, play_offs: int) -> list[tuple[str, int]]:
    """Cup rounds are spread through the league's, with the final last; the play-offs follow."""
    weeks = [(float(number), 0, "league", number) for number in range(1, league + 1)]
    weeks += [(league * number / cup, 1, "cup", number) for number in range(1, cup + 1)]
    return [week[2:] for week in sorted(weeks)] + [("play-offs", number) for number in range(1, play_offs + 1)]


def _timetable(size: int, half: int, legs: int) -> Iterator[tuple[int, int, int | None]]:
    """The second half starts with the first's second week: a plain mirror would give some three in a row at home."""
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


def _take_places(
    venues: Sequence[Sequence[Hashable]], tables: Sequence[Sequence[tuple[int, int, int | None]]], chance: random.Random
) -> list[list[int]]:
    """Which entry holds each place. Entries in a clash swap places until none is left, or the search gives up."""
    at_home = [[0] * len(division) for division in venues]
    for weeks, table in zip(at_home, tables, strict=True):
        for week, home, away in table:
            weeks[home] |= (away is not None) << week
    places = [chance.sample(range(len(division)), len(division)) for division in venues]
    sharing = defaultdict(list)
    for number, division in enumerate(venues):
        for entry, venue in enumerate(division):
            sharing[venue].append((number, entry))
    sharing[None] = []

    def clashes(*which: Hashable) -> int:
        """Pairs that clash at all count for more than the weeks in which they do."""
        total = 0
        for venue in set(which):
            for one, other in combinations(
                (at_home[number][places[number][each]] for number, each in sharing[venue]), 2
            ):
                total += (one & other).bit_count() + 2 * bool(one & other)
        return total

    left = clashes(*sharing)
    best, fewest, movable = (
        [list(each) for each in places],
        left,
        [each for group in sharing.values() for each in group],
    )
    for _ in range(_SWAPS):
        if fewest == 0:
            break
        number, one = chance.choice(movable)
        other, own = chance.randrange(len(venues[number])), places[number]
        touched = venues[number][one], venues[number][other]
        before = clashes(*touched)
        own[one], own[other] = own[other], own[one]
        worse = clashes(*touched) - before
        if worse > 0 and chance.random() > 0.25**worse:
            own[one], own[other] = own[other], own[one]
        elif (left := left + worse) < fewest:
            best, fewest = [list(each) for each in places], left
    return [sorted(range(len(each)), key=each.__getitem__) for each in best]


def _without_clashes(fixtures: Sequence[Fixture], venues: Sequence[Sequence[Hashable]]) -> list[Fixture]:
    """A match whose venue is taken goes to the nearest week in which it and both sides are free."""
    busy: set[tuple[int, Hashable]] = set()
    placed = [each for each in fixtures if each.away is None]

    def place(fixture: Fixture, week: int) -> bool:
        needs: list[Hashable] = [(fixture.division, fixture.home), (fixture.division, fixture.away)]
        needs += [("venue", venue)] if (venue := venues[fixture.division][fixture.home]) is not None else []
        if free := busy.isdisjoint((week, each) for each in needs):
            busy.update((week, each) for each in needs)
            placed.append(fixture._replace(round=week))
        return free

    last = max(each.round for each in fixtures)
    for fixture in [each for each in fixtures if each.away is not None and not place(each, each.round)]:
        nearest = sorted(range(1, last + 1), key=lambda week: abs(week - fixture.round))
        if not any(place(fixture, week) for week in nearest):
            last += 1
            place(fixture, last)
    return placed
