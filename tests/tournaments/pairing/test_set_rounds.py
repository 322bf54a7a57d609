"""A round robin of a set number of rounds, for every small way of making groups and for some large ones."""

import random
from collections import Counter
from itertools import combinations, combinations_with_replacement, count, islice

import pytest

from core.errors import Conflict
from tournaments.pairing.round_robin import plan_fixed_rounds
from tournaments.pairing.seeding import deal_groups, snake


def groups_of(sizes):
    ids = count(1)
    return [list(islice(ids, size)) for size in sizes]


def planned(sizes, rounds):
    """Return the groups and each round's matches, after checking what must be true of every plan."""
    groups = groups_of(sizes)
    plan = [[tuple(side[0] for side in table) for table in tables] for tables in plan_fixed_rounds(groups, rounds)]
    assert len(plan) == rounds
    for tables in plan:
        assert sorted(entry for table in tables for entry in table) == list(range(1, sum(sizes) + 1))
        assert sum(len(table) == 1 for table in tables) == sum(sizes) % 2
    # This refuses a second bye as well as a rematch.
    assert max(Counter(frozenset(table) for tables in plan for table in tables).values()) == 1
    return groups, plan


def across(groups, tables):
    return [table for table in tables if not any(set(table) <= set(group) for group in groups)]


def test_any_groups_can_play_any_number_of_rounds_for_which_there_are_opponents():
    for sizes in (sizes for n in (1, 2, 3) for sizes in combinations_with_replacement(range(2, 7), n)):
        most = sum(sizes) - 1 + sum(sizes) % 2
        for rounds in range(1, most + 1):
            planned(sizes, rounds)
        with pytest.raises(Conflict, match=f"{sum(sizes)} entries can play at most {most} round"):
            plan_fixed_rounds(groups_of(sizes), most + 1)


def test_only_those_who_would_rest_meet_across_groups():
    chance = random.Random(1)
    for _ in range(200):
        sizes = [chance.randint(3, 8) for _ in range(chance.randint(1, 7))]
        groups, plan = planned(sizes, chance.randint(1, min(size - 1 + size % 2 for size in sizes)))
        assert {len(across(groups, tables)) for tables in plan} == {sum(size % 2 for size in sizes) // 2}


@pytest.mark.parametrize("sizes", [(5, 5, 4, 4), (4, 4, 4, 3, 3)])
def test_eighteen_teams_play_three_rounds_of_nine_with_one_across_groups(sizes):
    groups, plan = planned(sizes, 3)
    assert [(len(tables), len(across(groups, tables))) for tables in plan] == [(9, 1)] * 3
    met = {frozenset(table) for tables in plan for table in tables}
    assert all(frozenset(pair) in met for group in groups if len(group) < 5 for pair in combinations(group, 2))


def test_a_group_that_has_run_out_of_opponents_breaks_up_only_one_match_a_round():
    groups, plan = planned((2, 8), 3)
    assert [len(across(groups, tables)) for tables in plan] == [0, 2, 2]


@pytest.mark.parametrize(("sizes", "rounds"), [((3,) * 255, 6), ((2,) * 101, 5), ((63, 2), 20)])
def test_a_large_field(sizes, rounds):
    planned(sizes, rounds)


def test_the_draw_evens_up_the_groups_around_entries_that_were_placed_by_hand():
    for entries, groups in ((18, 4), (18, 5), (7, 2), (5, 1)):
        assert deal_groups(range(1, entries + 1), groups, {}) == snake(range(1, entries + 1), groups)
    assert deal_groups(range(1, 9), 3, {8: 1, 1: 1, 2: 1, 3: 1}) == [[1, 2, 3, 8], [4, 7], [5, 6]]
