"""Tests that moves prepared from snapshots need no read, and have the same effects as moves made under the lock."""

import json
import random
from datetime import timedelta
from functools import partial

import msgpack
import pytest
from django.db import transaction
from django.utils import timezone

from games.history import player_data
from games.models import Move, Seat, Table
from games.play import frames, moves, saving, snapshots
from games.play.participants import Person
from games.tables import match_tables, seats
from tests.games.scenes import current_state, divert_broadcasts, leave_on_clock, play_game, seated_match


@pytest.fixture
def effects(monkeypatch, time_machine):
    """Return a function that makes a change, and returns the rows, broadcasts and tasks that result."""
    time_machine.move_to(timezone.now(), tick=False)
    sent = []

    def record(message):
        sent.append(message | {"snapshot": msgpack.unpackb(message["snapshot"])})

    divert_broadcasts(monkeypatch, record)
    monkeypatch.setattr(saving, "queue_task", lambda *task, countdown: sent.append((task, countdown)))

    def run(change):
        sent.clear()
        change()
        made = [row | {"id": None} for row in Move.objects.values()]
        return list(Table.objects.values()), list(Seat.objects.values()), made, list(sent)

    return run


@pytest.mark.parametrize(("preset", "pairs"), [("trinidad", True), ("pitch", False)])
def test_a_hand_and_its_deal_requests_have_the_same_effects_by_either_path(
    cast, effects, time_machine, django_assert_num_queries, preset, pairs
):
    _, table = seated_match(cast, pairs=pairs, preset=preset, house_rules={"target": 99})
    moves.deal_or_move_bot(table.pk, 0)
    snapshot, chance = snapshots.pack(current_state(table)), random.Random(1)

    def compare(locked, prepare):
        nonlocal snapshot
        time_machine.shift(timedelta(seconds=1.5))
        with transaction.atomic():
            expected = effects(locked)
            transaction.set_rollback(True)
        with django_assert_num_queries(0):
            change = prepare(snapshots.unpack(snapshot))
        assert effects(partial(saving.commit_changes, [change])) == expected
        snapshot = change.message["snapshot"]

    while seat := (state := current_state(table)).to_act:
        action = str(chance.choice(state.game.legal_actions()))
        move = {"seen": state.table.move_number, "action": action, "person": Person(seat.user)}
        compare(partial(moves.make_move, table.pk, **move), partial(moves.prepare_move, **move))
    for seat in state.seats:
        request = {"person": Person(seat.user), "seen": state.table.move_number}
        compare(partial(seats.ask_for_next_deal, table.pk, **request), partial(seats.prepare_deal_request, **request))
    assert Table.objects.get().due_at == timezone.now()


@pytest.mark.parametrize("change", [partial(leave_on_clock, 50), lambda: Seat.objects.update(time_outs=1)])
def test_a_move_that_changes_its_seat_is_left_for_the_lock(cast, online_match, change):
    table = online_match[1]
    cast.tasks.run()
    person = Person(current_state(table).to_act.user)
    assert moves.prepare_move(current_state(table), 1, "stand", person)
    change()
    assert moves.prepare_move(current_state(table), 1, "stand", person) is None


def test_the_move_that_ends_a_game_is_left_for_the_lock(cast):
    _, table = seated_match(cast, preset="yorkshire", house_rules={"target": 3})
    cast.tasks.run()
    # Every hand scores a point or more, and no score falls, so the game ends within five hands.
    while (state := current_state(table)).table.winner is None:
        move = state.table.move_number, str(state.game.legal_actions()[0]), Person(state.to_act.user)
        change = moves.prepare_move(state, *move)
        moves.make_move(table.pk, *move)
        assert (change is None) == (Table.objects.get().winner is not None)
        if not current_state(table).to_act:
            cast.tasks.run(["games.take_turn"])


def test_syncing_a_match_that_has_its_table_does_not_look_for_room(cast, online_match, django_assert_max_num_queries):
    cast.tasks.run()
    with django_assert_max_num_queries(11):
        match_tables.sync_tables(online_match[0].pk)


def test_a_request_for_the_next_game_keeps_the_ratings_of_the_last_one(cast, online_match, effects):
    table = online_match[1]
    play_game(cast, table)
    cast.tasks.run(["results.process", "games.sync_tables"])
    state = current_state(table)
    message, request = frames.build_broadcast(state), (Person(cast.member), state.table.move_number)
    assert len(json.loads(message["shared"])["ratings"]["changes"]) == 2
    with transaction.atomic():
        expected = effects(partial(seats.ask_for_next_deal, table.pk, *request))
        transaction.set_rollback(True)
    change = seats.prepare_deal_request(snapshots.unpack(message["snapshot"]), *request)
    assert effects(partial(saving.commit_changes, [change])) == expected


@pytest.mark.parametrize("change", ["anonymised", "merged", "renamed"])
def test_a_snapshot_cannot_carry_on_a_players_old_name(cast, online_match, change):
    cast.tasks.run()
    table = Table.objects.get()
    # A player who sits by private link has no account at the table, and so can be made anonymous during a game.
    table.seats.update(user=None)
    state = current_state(table)
    player, snapshot = state.to_act.player, snapshots.pack(state)
    if change == "anonymised":
        player_data.erase_player(player, [])
    elif change == "merged":
        player_data.merge_players(cast.players("Z")[0], player)
    else:
        cast.api(cast.owner).ok("PATCH", f"/players/{player.pk}", {"name": "Zed"})

    stale = snapshots.unpack(snapshot)
    assert saving.commit_changes([saving.prepare_change(stale, stale.to_act)]) == [False]


def test_an_accounts_new_name_is_shown_at_its_table_at_once(cast, two_people, monkeypatch):
    divert_broadcasts(monkeypatch, (sent := []).append)
    cast.browser(cast.member).post("/account/", {"name": "Zed"})
    assert [seat["name"] for seat in json.loads(sent[0]["shared"])["seats"]] == ["Owner", "Zed"]
