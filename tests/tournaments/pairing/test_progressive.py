import random
from collections import Counter

import pytest

from tournaments.pairing.progressive import FIXED_SIDES, seat_round
from tournaments.pairing.table_rounds import DRIVE


def test_winners_move_up_and_the_head_tables_losers_go_to_the_last():
    last = [[[1], [2]], [[4], [3]], [[5], [6]]]
    assert seat_round([1, 4, 5, 2, 3, 6], last, last, FIXED_SIDES) == [[[1], [4]], [[3], [5]], [[6], [2]]]


def test_partners_split_when_they_move():
    last = [[[1, 2], [3, 4]], [[7, 8], [5, 6]]]
    assert seat_round(range(1, 9), last, last, DRIVE) == [[[1, 7], [2, 8]], [[5, 3], [6, 4]]]


def test_four_players_have_each_partner_in_turn():
    earlier, last = [], []
    for _ in range(3):
        last = seat_round([1, 2, 3, 4], last, earlier, DRIVE)
        earlier += last
    assert len({frozenset(side) for table in earlier for side in table}) == 6


def test_a_late_entry_takes_the_seat_of_one_that_left():
    last = [[[1], [2]], [[3], [4]]]
    assert seat_round([1, 2, 4, 9], last, last, FIXED_SIDES) == [[[1], [9]], [[4], [2]]]


def test_a_late_entry_is_not_the_one_to_sit_out():
    last = [[[1], [2]], [[3], [4]]]
    assert seat_round([1, 3, 2, 4, 9], last, last, FIXED_SIDES) == [[[1], [3]], [[4], [9]], [[2]]]


@pytest.mark.parametrize("shape", [FIXED_SIDES, DRIVE])
@pytest.mark.parametrize("count", range(4, 12))
def test_everyone_has_one_seat_and_takes_a_turn_to_sit_out(shape, count):
    rng, entries, earlier, last = random.Random(count), list(range(1, count + 1)), [], []
    for _ in range(8):
        tables = seat_round(rng.sample(entries, count), last, earlier, shape)
        assert sorted(entry for table in tables for side in table for entry in side) == entries
        last = [rng.sample(table, 2) for table in tables if len(table) == 2]
        assert len(last) == count // shape.seats
        earlier += tables
        rests = Counter(table[0][0] for table in earlier if len(table) == 1)
        assert max(rests[entry] for entry in entries) - min(rests[entry] for entry in entries) <= 1
