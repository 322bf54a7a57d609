import random

import pytest

from tests.cast import at_once, entry_named, status
from tests.hall.scenes import at_tables, floor_of, in_a_hall, under_way
from tournaments.competitions import draws, withdrawals
from tournaments.hall import tables
from tournaments.models import Call


@pytest.mark.parametrize(
    "plan", [{"format": "double-knockout"}, {"format": "round-robin"}, {"format": "drive", "rounds": 3}], ids=str
)
def test_nothing_is_double_booked_and_no_table_stands_idle_while_a_match_could_use_it(cast, plan):
    chance, competition = random.Random(7), under_way(cast, cast.players(8 if "rounds" in plan else 7), 3, **plan)
    announced = {}
    while status(competition)[0] != "finished":
        floor = floor_of(competition)
        if floor.next_round:
            draws.pair_round(cast.owner, competition, floor.next_round)
        else:
            playing = [entry for each in floor.seated for side in each.match.sides.all() for entry in side.entries]
            assert len(playing) == len(set(playing))
            could_play = [
                match
                for match in floor.queue
                if not {e for side in match.sides.all() for e in side.entries} & set(playing)
            ]
            assert not (floor.free_tables and could_play)
            assert all(announced.setdefault(each.match.pk, each.call.table) == each.call.table for each in floor.seated)
            cast.enter(chance.choice(floor.seated).match, chance.choice([[1, 0], [0, 1]]))
        # Sometimes the task is lost, and the sweep must do it.
        cast.tasks.lose() or cast.tasks.sweep() if chance.random() < 0.2 else cast.tasks.run(times=2)
    assert not Call.objects.filter(ended_at=None).exists()


def test_two_workers_at_once_call_each_match_once(cast):
    competition = in_a_hall(cast, cast.players(8), 3)
    draws.start(cast.owner, competition)
    assert at_once(*[lambda: tables.call_matches(competition.pk)] * 2) == [None, None]
    assert sorted(Call.objects.values_list("table", flat=True)) == [1, 2, 3]


def test_a_pinned_entry_always_has_its_table_and_a_correction_does_not_move_a_call(cast):
    competition = in_a_hall(cast, cast.players("ABCD"), 3)
    tables.pin(cast.owner, entry_named(competition, "C"), 1)
    draws.start(cast.owner, competition)
    cast.tasks.run()
    assert at_tables(competition) == {1: "B v C", 2: "A v D"}
    first = cast.beat(competition, "A", "D")
    cast.beat(competition, "C", "B")
    cast.tasks.run()
    tables.pin(cast.owner, entry_named(competition, "C"), None)
    cast.enter(first, [0, 1])
    cast.tasks.run()
    assert (at_tables(competition), Call.objects.count()) == ({1: "D v C"}, 3)


def test_the_board_says_who_is_kept_waiting_and_a_hold_or_a_withdrawal_changes_the_calls(cast):
    competition = under_way(cast, cast.players("ABCDE"), 1)
    tables.hold(cast.owner, competition, True)
    withdrawals.withdraw(cast.owner, entry_named(competition, "E"))
    cast.tasks.run()
    assert at_tables(competition) == {}
    tables.hold(cast.owner, competition, False)
    cast.tasks.run()
    cast.beat(competition, "A", "D")
    cast.tasks.run()
    assert [reason for _, reason in floor_of(competition).hold_ups] == ["A cannot play until table 1 ends"]
