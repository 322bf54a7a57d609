"""Giving a room's tables to the matches of one event or of several."""

import random
from itertools import combinations, count

from tournaments.pairing.table_queue import Block, EventQueue, RoomState, WaitingMatch, assign_tables, join_into_blocks


def match(number, *entries, **more):
    return WaitingMatch(number, frozenset(entries or (2 * number, 2 * number + 1)), **more)


def firsts(queues, **room):
    return {number: block.first for number, block in assign_tables(queues, RoomState(**room)).items()}


def test_blocks_are_named_and_number_their_own_tables():
    assert [str(block) for block in join_into_blocks([7, 2, 1, 3])] == ["tables 1–3", "table 7"]
    assert [Block(5, 3).table_for(board) for board in (1, 2, 3, 4)] == [5, 6, 7, 5]


def test_team_matches_take_whole_blocks_and_leave_no_gaps():
    queue = EventQueue([match(1), match(2), match(3)], size=4)
    assert firsts([queue], tables=11) == {1: 1, 2: 5}
    assert firsts([queue], tables=12, taken={1}) == {1: 5, 2: 9}
    assert firsts([queue], tables=6, taken={1}) == {1: 2}
    assert firsts([queue], tables=7, taken={4}) == {}


def test_a_pinned_team_gets_a_block_that_has_its_table_and_an_interrupted_one_its_old_block():
    assert firsts([EventQueue([match(1), match(2, pinned_to=6)], size=4)], tables=8, kept={6}) == {2: 5, 1: 1}
    assert firsts([EventQueue([match(1, pinned_to=10)], size=4)], tables=10) == {1: 7}
    assert firsts([EventQueue([match(1)], size=4)], tables=8, kept={2}) == {1: 5}
    assert firsts([EventQueue([match(1), match(2, was_at=3)], size=2)], tables=4) == {2: 3, 1: 1}


def test_the_event_with_fewer_tables_goes_first():
    main, plate = [match(1), match(2), match(3)], [match(4), match(5), match(6)]
    assert firsts([EventQueue(main), EventQueue(plate)], tables=4) == {1: 1, 4: 2, 2: 3, 5: 4}
    assert firsts([EventQueue(main, in_use=2), EventQueue(plate)], tables=4, taken={1, 2}) == {4: 3, 5: 4}


def test_tables_are_kept_for_an_event_that_has_none_but_not_for_one_that_has_some():
    pairs, teams = EventQueue([match(1), match(2)], in_use=2), EventQueue([match(3)], size=3)
    assert firsts([pairs, teams], tables=5, taken={3, 4}) == {1: 5}
    assert firsts([pairs, teams._replace(in_use=3)], tables=7, taken={3, 4, 5, 6, 7}) == {1: 1, 2: 2}


def test_players_are_kept_for_an_event_that_has_no_table_unless_it_waits_for_a_score_to_be_confirmed():
    queues = [EventQueue([match(1, 1, 3)], in_use=1), EventQueue([match(2, 11, 12)])]
    room = {"tables": 3, "taken": {1}, "overlaps": {1: {11}, 11: {1}, 2: {12}, 12: {2}}}
    assert firsts(queues, playing={2, 4}, **room) == {}
    assert firsts(queues, playing={4, 5}, unsettled={2}, **room) == {1: 2}


def test_random_days_never_double_book_and_no_event_waits_for_another_to_end():
    for seed in range(60):
        chance, numbers = random.Random(seed), count(1)
        sizes = [chance.randint(1, 4) for _ in range(chance.randint(2, 3))]
        tables = chance.randint(max(sizes), 8)
        # Entry 100 * event + n is person n, who may be in several events.
        fields = [[100 * event + n for n in chance.sample(range(1, 15), 8)] for event in range(len(sizes))]
        everyone = [entry for field in fields for entry in field]
        overlaps = {entry: {other for other in everyone if other % 100 == entry % 100} for entry in everyone}
        waiting = [[match(next(numbers), *pair) for pair in combinations(field, 2)] for field in fields]
        seated, turns, idle = [], list(range(len(sizes))), [0] * len(sizes)
        while any(waiting):
            in_use = [sum(block.size for at, _, block in seated if at == event) for event in range(len(sizes))]
            room = RoomState(
                tables=tables,
                taken={table for *_, block in seated for table in block.tables},
                playing={entry for _, row, _ in seated for entry in row.entries},
                overlaps=overlaps,
            )
            called = assign_tables([EventQueue(waiting[at], sizes[at], in_use[at]) for at in turns], room)
            for number, block in called.items():
                event, row = next((at, row) for at in turns for row in waiting[at] if row.match == number)
                waiting[event].remove(row)
                seated.append((event, row, block))
                turns.append(turns.pop(turns.index(event)))
                assert block.size == sizes[event]
            used = [table for *_, block in seated for table in block.tables]
            people = [entry % 100 for _, row, _ in seated for entry in row.entries]
            assert (len(set(used)), len(set(people))) == (len(used), len(people))
            assert 1 <= min(used) <= max(used) <= tables
            playing = {event for event, *_ in seated}
            idle = [0 if event in playing or not waiting[event] else ended + 1 for event, ended in enumerate(idle)]
            assert max(idle) <= 2 * tables + len(sizes), seed
            seated.pop(0)
