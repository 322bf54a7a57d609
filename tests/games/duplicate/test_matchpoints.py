import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from games.duplicate.matchpoints import Score, award, rank, score_of, share_of
from games.duplicate.movement import plan_movement
from tests.games.duplicate.scenes import matchpoints_by_hand


def one_deal(*scores, unranked=()):
    lines = award([Score(at, 1, 0, score) for at, score in enumerate(scores)], unranked)
    return [(lines[at][1].matchpoints, lines[at][1].possible) for at in range(len(scores))]


def test_a_score_earns_one_for_each_lower_score_and_a_half_for_each_equal_one():
    assert one_deal(4, 2, 2, -3) == [(3, 3), (1.5, 3), (1.5, 3), (0, 3)]
    assert (score_of((1, 4), 0), score_of((-3, 2), 1)) == (-3, 5)


def test_a_deal_that_was_not_played_is_beaten_and_earns_nothing():
    assert one_deal(-9, None, None) == [(2, 2), (0, 2), (0, 2)]


def test_an_unranked_score_is_compared_with_the_field_and_changes_nobody_elses():
    assert one_deal(4, 2, 2, unranked={2}) == [(1, 1), (0, 1), (0.5, 2)]


def test_only_those_who_held_the_same_cards_are_compared():
    rng = random.Random(1)
    scores = [
        Score(at, deal, rng.randrange(2), rng.choice([None, -2, 0, 1, 3])) for at in range(9) for deal in range(20)
    ]
    lines = award(scores)
    for key in {(each.deal, each.side) for each in scores}:
        same = [each for each in scores if (each.deal, each.side) == key]
        assert [lines[each.contender][each.deal].matchpoints for each in same] == matchpoints_by_hand(
            [each.score for each in same]
        )


def test_places_go_by_exact_share_and_not_by_total():
    first = [Score(1, 1, 0, 5), Score(2, 1, 0, 0), Score(3, 1, 1, 0)]
    second = [Score(2, 2, 0, 4), Score(4, 2, 0, 3), Score(5, 2, 0, 3), Score(6, 2, 0, 1)]
    lines = award(first + second)
    assert share_of(lines[2].values()) == Fraction(3, 4)
    assert rank(range(1, 8), lines) == {1: 1, 2: 2, 3: 3, 4: 3, 5: 3, 6: 6, 7: 7}


def competition_between(rounds):
    """Count how much each two contenders compete, as bridge does to judge a movement's balance."""
    total = Counter()
    for deals, tables in rounds:
        seated = [(who, at, side) for at, table in enumerate(tables) for side, who in enumerate(table)]
        for (one, table, side), (other, other_table, other_side) in combinations(seated, 2):
            amount = len(tables) - 1 if table == other_table else 1 if side == other_side else -1
            total[frozenset((one, other))] += amount * len(deals)
    return total


@pytest.mark.parametrize("contenders", [3, 4, 5, 6, 9, 16, 101])
@pytest.mark.parametrize("deals", [1, 3, 8, 25])
def test_everyone_plays_every_deal_once_and_never_meets_anyone_twice(contenders, deals):
    rounds = plan_movement(contenders, deals)
    assert [number for each in rounds for number in each.deals] == list(range(1, deals + 1))
    for each in rounds:
        assert Counter(who for table in each.tables for who in table) == Counter(
            [*range(contenders), *[None] * (contenders % 2)]
        )
    meetings = [frozenset(table) for each in rounds for table in each.tables]
    assert len(meetings) == len(set(meetings))


@pytest.mark.parametrize(("contenders", "deals"), [(4, 6), (8, 14)])
def test_a_whole_movement_of_four_or_eight_is_perfectly_balanced(contenders, deals):
    assert len(set(competition_between(plan_movement(contenders, deals)).values())) == 1


def test_changing_direction_is_far_fairer_than_keeping_the_round_robins():
    def spread(rounds):
        amounts = competition_between(rounds).values()
        return sum(amount**2 for amount in amounts) / len(amounts) - (sum(amounts) / len(amounts)) ** 2

    planned = plan_movement(12, 22)
    assert spread(planned) < spread([(deals, list(map(sorted, tables))) for deals, tables in planned]) / 4


@pytest.mark.parametrize("deals", [2, 3, 8])
def test_each_of_three_contenders_is_compared_with_someone(deals):
    sides = [set(side) for each in plan_movement(3, deals) for side in zip(*each.tables, strict=True)]
    assert set().union(*(side for side in sides if None not in side)) == {0, 1, 2}
