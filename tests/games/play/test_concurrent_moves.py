"""A change that is first tried without the table's lock ends as it would have under it."""

from collections import OrderedDict

import pytest
from django.db import connection

import engine
from games.models import Move, Seat, Table
from games.play import moves, positions, saving, table_state
from games.play.participants import Person
from games.tables import refereeing, seats
from overview.players import merge
from tests.games.scenes import current_state, move, seated_match
from tests.support.concurrency import run_concurrently

on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite always takes the lock")


@pytest.fixture
def broadcasts(two_people, monkeypatch):
    sent = []
    monkeypatch.setattr(saving, "broadcast", lambda group, message: sent.append(message["revision"]))
    return sent


@pytest.fixture
def just_after_the_read(monkeypatch):
    """Has another connection do something between a change's read and its write."""

    def arrange(intrude):
        def read(table_id):
            monkeypatch.setattr(table_state, "read", real)
            found = real(table_id)
            assert run_concurrently(intrude) == [None]
            return found

        real = table_state.read
        monkeypatch.setattr(table_state, "read", read)

    return arrange


@on_postgresql
def test_a_move_that_is_overtaken_by_a_pause_is_refused(cast, two_people, broadcasts, just_after_the_read):
    table, to_act, _ = two_people
    Table.objects.update(club=cast.club)
    just_after_the_read(lambda: refereeing.set_paused(cast.owner, Table.objects.get(), True))
    with pytest.raises(moves.StaleMove, match="paused"):
        moves.make_move(table.pk, 1, "beg", Person(to_act))
    assert (Move.objects.count(), Table.objects.get().paused, len(broadcasts)) == (1, True, 1)


@on_postgresql
def test_a_move_that_is_overtaken_by_something_harmless_is_made_once(two_people, broadcasts, just_after_the_read):
    table, to_act, _ = two_people
    before = Table.objects.get().revision
    just_after_the_read(lambda: table_state.change(table.pk, saving.save_table))
    moves.make_move(table.pk, 1, "beg", Person(to_act))
    assert (Move.objects.count(), Table.objects.get().move_number) == (2, 2)
    assert broadcasts == [before + 1, before + 2]


@on_postgresql
def test_asking_for_the_deal_does_not_undo_a_merge_that_overtakes_it(cast, just_after_the_read):
    _, table = seated_match(cast)
    cast.tasks.run()
    while current_state(table).to_act:
        move(table)
    (kept,), gone, seen = cast.players("K"), cast.player_of(cast.member), current_state(table).table.move_number
    just_after_the_read(lambda: merge.merge_players(cast.owner, kept, gone) and None)
    assert seats.ask_for_next_deal(table.pk, Person(cast.member), seen)
    seat = Seat.objects.get(user=cast.member)
    assert (seat.player, seat.ready_at_move) == (kept, seen)


def test_a_refused_move_leaves_nothing_of_what_it_had_written(two_people, broadcasts):
    table, to_act, _ = two_people
    Seat.objects.update(time_outs=1)
    with pytest.raises(moves.Invalid):
        moves.make_move(table.pk, 1, "run", Person(to_act))
    assert (Seat.objects.get(user=to_act).time_outs, broadcasts) == (1, [])
    moves.make_move(table.pk, 1, "beg", Person(to_act))
    assert (Seat.objects.get(user=to_act).time_outs, current_state(table).table.move_number, len(broadcasts)) == (
        0,
        2,
        1,
    )


def test_a_remembered_game_is_used_only_as_far_as_it_matches_the_position(monkeypatch):
    monkeypatch.setattr(positions, "_MAX_TABLES", 2)
    monkeypatch.setattr(positions, "_cache", OrderedDict())
    start = engine.new_game(engine.preset("all-fours"))
    dealt, other_deck = start.deal(engine.PACK), start.deal(engine.PACK[::-1])
    stood, begged = dealt.apply("stand"), dealt.apply("beg")
    led = stood.apply(stood.legal_actions()[0])
    for table_id in range(3):
        for game in (start, dealt, led, stood, begged, begged.apply("run"), other_deck.apply("beg"), led):
            found = positions.game_at(table_id, engine.record(game))
            assert (found.view(0), found.view(1), found.events) == (game.view(0), game.view(1), game.events)
    assert list(positions._cache) == [1, 2]
