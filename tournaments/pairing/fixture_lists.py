"""A league's fixture list, across divisions that share a match night and may share venues.

Each division follows de Werra's timetable, in which home and away alternate with at most one repeat a half, and every
place has an opposite that is away whenever it is at home. A smaller division's places keep step with a larger one's, so
the work is to give teams that share a venue opposite places.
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
    #: Counted from 1, and the same week in every division.
    round: int
    division: int
    #: Indexes into the division. With no `away`, `home` has the week off.
    home: int
    away: int | None


class DivisionEntry(NamedTuple):
    division: int
    entry: int


#: Says whether a venue or a `DivisionEntry` has a match of some other competition in a week.
IsTaken = Callable[[int, Hashable], bool]


def build_fixture_list(
    venues: Sequence[Sequence[Hashable]], legs: int, chance: random.Random, is_taken: IsTaken = lambda *_: False
) -> list[WeekFixture]:
    """`venues` has each division's entries' venues, with None for an entry that has none.

    A venue or a side has one match a week. Where that cannot be done in the usual weeks, the list runs to extra ones.
    """
    half = usual_weeks(list(map(len, venues)), 1)
    tables = [list(_timetable(len(division), half, legs)) for division in venues]
    taken = {
        venue: sum(is_taken(week, venue) << week for week in range(1, half * legs + 1))
        for venue in {venue for division in venues for venue in division} - {None}
    }
    holders = _take_places(venues, tables, taken, chance)
    fixtures = [
        WeekFixture(week, number, holders[number][home], None if away is None else holders[number][away])
        for number, table in enumerate(tables)
        for week, home, away in table
    ]
    return sorted(_without_clashes(fixtures, venues, is_taken), key=lambda each: each[:2])


def usual_weeks(sizes: Sequence[int], legs: int) -> int:
    return legs * max(size - 1 + size % 2 for size in sizes)


def late_fixtures(
    rivals: int, legs: int, weeks: int, is_free: Callable[[int, int, bool], bool]
) -> Iterator[tuple[int, int, bool]]:
    """Yield a week, a rival and whether it is at home, for each match of an entry that joins late.

    `is_free` takes those three, with weeks and rivals counted from 0. The season has `weeks` left, and runs on if it
    must. Each week goes to the rival who has the fewest free weeks to spare.
    """
    free = [
        [any(is_free(week, rival, at_home) for at_home in (True, False)) for week in range(weeks)]
        for rival in range(rivals)
    ]
    left, made, last = [legs] * rivals, set[tuple[int, bool]](), True
    for week in count():
        if not any(left):
            return
        room = [at_home for at_home in (not last, last) if 2 * sum(each == at_home for _, each in made) < rivals * legs]
        choices = [
            (rival, at_home)
            for at_home in room
            for rival in range(rivals)
            if left[rival] and (rival, at_home) not in made and is_free(week, rival, at_home)
        ]
        if choices:
            rival, last = min(choices, key=lambda choice: sum(free[choice[0]][week + 1 :]) - left[choice[0]])
            left[rival] -= 1
            made.add((rival, last))
            yield week, rival, last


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
    venues: Sequence[Sequence[Hashable]],
    tables: Sequence[Sequence[tuple[int, int, int | None]]],
    taken: Mapping[Hashable, int],
    chance: random.Random,
) -> list[list[int]]:
    """Return which entry holds each place. Entries swap places until no clash is left, or the search gives up.

    Sets of weeks are held as bits, including those in which each venue is `taken` by another competition.
    """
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
            hosts = [at_home[number][places[number][each]] for number, each in sharing[venue]]
            for one, other in combinations([taken.get(venue, 0), *hosts], 2):
                total += (one & other).bit_count() + 2 * bool(one & other)
        return total

    left = clashes(*sharing)
    best, fewest = [list(each) for each in places], left
    movable = [each for group in sharing.values() for each in group]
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


def _without_clashes(
    fixtures: Sequence[WeekFixture], venues: Sequence[Sequence[Hashable]], is_taken: IsTaken
) -> list[WeekFixture]:
    """A match that cannot be played in its week goes to the nearest one in which its venue and both sides are free."""
    busy: set[tuple[int, Hashable]] = set()
    placed = [each for each in fixtures if each.away is None]

    def place(fixture: WeekFixture, week: int) -> bool:
        assert fixture.away is not None
        needs: list[Hashable] = [
            DivisionEntry(fixture.division, fixture.home),
            DivisionEntry(fixture.division, fixture.away),
        ]
        needs += [venue] if (venue := venues[fixture.division][fixture.home]) is not None else []
        if free := not any((week, each) in busy or is_taken(week, each) for each in needs):
            busy.update((week, each) for each in needs)
            placed.append(fixture._replace(round=week))
        return free

    last = max(each.round for each in fixtures)
    for fixture in [each for each in fixtures if each.away is not None and not place(each, each.round)]:
        nearest = sorted(range(1, last + 1), key=lambda week: abs(week - fixture.round))
        if not any(place(fixture, week) for week in nearest):
            last = next(week for week in count(last + 1) if place(fixture, week))
    return placed
