"""League fixture lists, promotion and points races, without a database."""

import random
from collections import Counter
from datetime import date
from itertools import groupby, islice, permutations

import pytest

from tournaments.pairing.fixture_lists import build_fixture_list, late_fixtures, match_nights, order_of_weeks
from tournaments.pairing.ranking.points_race import EventFinish, PointsRace
from tournaments.pairing.ranking.promotion_zones import next_levels


def build_and_check(venues, legs, seed=0):
    """Build a fixture list and check its invariants. Return the weeks used and the longest run at home or away."""
    fixtures = [each for each in build_fixture_list(venues, legs, random.Random(seed)) if each.away is not None]
    hosts = Counter((each.round, venues[each.division][each.home]) for each in fixtures)
    assert all(count == 1 for (_, venue), count in hosts.items() if venue is not None)
    longest = 0
    for number, division in enumerate(venues):
        own = [each for each in fixtures if each.division == number]
        met = [(each.home, each.away) for each in own] + [(each.away, each.home) for each in own if legs == 1]
        assert sorted(met) == list(permutations(range(len(division)), 2))
        for entry in range(len(division)):
            matches = [each for each in own if entry in (each.home, each.away)]
            at_home = [each.home == entry for each in matches]
            assert len({each.round for each in matches}) == len(matches)
            assert abs(2 * sum(at_home) - len(at_home)) <= 1
            longest = max(longest, *(len(list(run)) for _, run in groupby(at_home)))
    return max(each.round for each in fixtures), longest


@pytest.mark.parametrize("legs", [1, 2])
def test_any_division_takes_the_fewest_weeks_with_no_three_in_a_row(legs):
    for size in range(2, 33):
        weeks, longest = build_and_check([[None] * size], legs)
        assert (weeks, longest <= 2) == (legs * (size - 1 + size % 2), True)


def test_two_teams_that_share_a_pub_never_both_host_even_across_divisions():
    chance = random.Random(18)
    for seed in range(60):
        sizes = [chance.randint(4, 14) for _ in range(chance.randint(1, 4))]
        pubs = [index // 2 if index < sum(sizes) * 0.7 else None for index in range(sum(sizes))]
        shuffled = iter(chance.sample(pubs, len(pubs)))
        weeks, longest = build_and_check([list(islice(shuffled, size)) for size in sizes], 2, seed)
        assert (weeks, longest) == (2 * max(size - 1 + size % 2 for size in sizes), 2)


def test_a_pub_with_three_teams_needs_a_week_for_each_of_their_home_matches():
    assert build_and_check([["Lion"] * 3 + list("ABCDE")], 2)[0] == 3 * 7


def test_a_second_league_in_the_same_pubs_hosts_when_the_first_is_away():
    for size in (4, 7, 10):
        pubs = [[f"Pub {number}" for number in range(size)]]
        first = {
            (each.round, pubs[0][each.home])
            for each in build_fixture_list(pubs, 2, random.Random(1))
            if each.away is not None
        }
        second = build_fixture_list(pubs, 2, random.Random(2), lambda *need, first=first: need in first)
        hosted = {(each.round, pubs[0][each.home]) for each in second if each.away is not None}
        assert (first & hosted, len(hosted), max(hosted)[0]) == (set(), len(first), max(first)[0])


def test_a_late_entry_gives_an_open_week_to_the_rival_who_has_no_other():
    def is_free(week, rival, at_home):
        return week != 1 or rival == 0

    assert list(late_fixtures(2, 1, 2, is_free)) == [(0, 1, False), (1, 0, True)]


def test_any_date_blanks_its_week_and_cup_rounds_are_spread_out():
    nights = match_nights(date(2026, 12, 9), 1, [date(2026, 12, 25), date(2027, 1, 3)])
    assert list(islice(nights, 2)) == [date(2026, 12, 15), date(2027, 1, 5)]
    assert "".join(kind[0] for kind, _ in order_of_weeks(6, 3, 2)) == "llcllcllcpp"


def test_promotion_is_by_place_and_a_leaver_reprieves_the_entry_above():
    orders = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10]]
    assert list(next_levels(orders, 2).values()) == [0, 0, 1, 1, 0, 0, 1, 2, 1, 2]
    assert next_levels(orders[:2], 1, leaving={2}) == {1: 0, 3: 0, 4: 0, 5: 0, 6: 1, 7: 1, 8: 1}


def test_a_series_counts_each_players_best_and_shares_places():
    nights = [
        {1: EventFinish(1, 3), 2: EventFinish(2, 1)},
        {1: EventFinish(3, 0), 2: EventFinish(1, 3), 3: EventFinish(9, 0)},
        {1: EventFinish(2, 1)},
    ]
    table = PointsRace([10, 5], per_game=2, attendance=1, best=2).table(nights)
    assert [total[:3] for total in table] == [(1, 1, 25), (1, 2, 25), (3, 3, 1)]
    assert table[0].scores == [(17, True), (1, False), (8, True)]
