"""Tests that a move made without the table's lock ends as it would have under the lock, whatever overtakes it."""

import json
import threading
from functools import partial

import pytest
from django.db import OperationalError, connection

from games.models import Move, Seat, Table
from games.play import moves, saving, snapshots, sql
from games.play.participants import Person
from games.play.table_state import lock_table
from games.tables import refereeing, seats
from overview.players import merge
from tests.games.scenes import current_state, divert_broadcasts, host_casual_table, move, seated_match, sit
from tests.support.concurrency import run_concurrently

BEG = json.dumps({"type": "move", "move": 1, "action": "beg"})


@pytest.fixture
def broadcasts(monkeypatch):
    """Collect the revision of each table broadcast in place of sending it, so that sockets' snapshots go stale."""
    sent = []
    divert_broadcasts(monkeypatch, lambda message: sent.append(message["revision"]))
    return sent


def prepare(table, action="beg"):
    """Work out the next move at a table from a snapshot, as a socket does."""
    state = current_state(table)
    snapshot = snapshots.unpack(snapshots.pack(state))
    return moves.prepare_move(snapshot, state.table.move_number, action, Person(state.to_act.user))


def dealt_tables(cast, count):
    tables = [host_casual_table(cast.owner, ["open"]) for _ in range(count)]
    for table in tables:
        sit(table, cast.member, 1)
    cast.tasks.run()
    return tables


class TestOvertaken:
    def test_a_move_that_is_overtaken_by_a_pause_is_refused(self, cast, two_people, table_socket, broadcasts):
        table, to_act, _ = two_people
        Table.objects.update(club=cast.club)
        with table_socket(table, to_act) as socket:
            refereeing.set_paused(cast.owner, Table.objects.get(), True)
            assert "paused" in socket.refusal(BEG)
        assert (Move.objects.count(), Table.objects.get().paused, len(broadcasts)) == (1, True, 1)

    def test_a_move_that_is_overtaken_by_something_harmless_is_made_once(self, two_people, table_socket, broadcasts):
        table, to_act, _ = two_people
        before = Table.objects.get().revision
        with table_socket(table, to_act) as socket:
            saving.rebroadcast(table.pk)
            assert socket.refusal(BEG) is None
        assert (Move.objects.count(), Table.objects.get().move_number) == (2, 2)
        assert broadcasts == [before + 1, before + 2]

    def test_asking_for_the_deal_does_not_undo_a_merge_that_overtakes_it(self, cast, table_socket):
        _, table = seated_match(cast)
        cast.tasks.run()
        while current_state(table).to_act:
            move(table)
        (kept,), gone, seen = cast.players("K"), cast.player_of(cast.member), current_state(table).table.move_number
        with table_socket(table, cast.member) as socket:
            merge.merge_players(cast.owner, kept, gone)
            assert socket.refusal(json.dumps({"type": "ready", "move": seen})) is None
        seat = Seat.objects.get(user=cast.member)
        assert (seat.player, seat.ready_at_move) == (kept, seen)

    def test_a_move_is_not_refused_because_its_socket_missed_the_move_before(
        self, two_people, table_socket, broadcasts
    ):
        table, to_act, dealer = two_people
        with table_socket(table, dealer) as socket:
            moves.make_move(table.pk, 1, "beg", Person(to_act))
            assert socket.refusal(json.dumps({"type": "move", "move": 2, "action": "give"})) is None
        assert [move.text for move in Move.objects.exclude(seat=None)] == ["beg", "give"]

    def test_a_snapshot_with_a_replaced_links_key_is_stale_once_the_new_link_arrives(self, cast):
        players = cast.players("AB")
        cast.started(players, online=True)
        cast.tasks.run()
        table = Table.objects.get()
        for player in players:
            seats.arrive(table.pk, Person(linked=player))
        cast.tasks.run()
        state = current_state(table)
        holder = state.to_act.player
        change = moves.prepare_move(state, 1, "beg", Person(linked=holder))
        holder.private_link_version += 1
        holder.save()
        seats.arrive(table.pk, Person(linked=holder))
        assert saving.commit_changes([change]) == [False]


class TestBatches:
    def test_each_table_takes_one_change_and_a_stale_one_spoils_no_other(self, cast, broadcasts):
        twice, stale, plain = dealt_tables(cast, 3)
        changes = [prepare(twice, "stand"), prepare(stale), prepare(twice), prepare(plain)]
        saving.rebroadcast(stale.pk)
        broadcasts.clear()
        assert saving.commit_changes(changes) == [True, False, False, True]
        made = Move.objects.exclude(seat=None).values_list("game__table", "text")
        assert (set(made), len(broadcasts)) == ({(twice.pk, "stand"), (plain.pk, "beg")}, 2)

    def test_of_rival_writers_and_a_locked_move_exactly_one_wins(self, cast):
        for table in dealt_tables(cast, 5):
            rivals = [partial(saving.commit_changes, [prepare(table, action)]) for action in ("beg", "stand")]
            locked = partial(moves.make_move, table.pk, 1, "beg", Person(current_state(table).to_act.user))
            outcomes = run_concurrently(*rivals, locked)
            assert sum(outcome in ([True], None) for outcome in outcomes) == 1
            assert all(outcome in ([True], [False], None) or type(outcome) is moves.StaleMove for outcome in outcomes)
            (made,) = Move.objects.filter(game__table=table).exclude(seat=None)
            assert current_state(table).table.position["hands"][0]["actions"] == [made.text]

    @pytest.mark.usefixtures("postgresql")
    def test_a_locked_table_delays_no_other(self, cast):
        busy, free = dealt_tables(cast, 2)
        changes, locked, written = [prepare(busy), prepare(free)], threading.Event(), threading.Event()

        def hold_the_lock():
            with lock_table(busy.pk):
                locked.set()
                return written.wait(30)

        def write():
            locked.wait(30)
            saved = saving.commit_changes(changes)
            written.set()
            return saved

        assert run_concurrently(hold_the_lock, write) == [True, [False, True]]

    def test_a_batch_that_fails_saves_and_broadcasts_nothing(self, cast, broadcasts, caplog):
        changes = [prepare(table) for table in dealt_tables(cast, 2)]
        changes[0].cause.user_id = 10**9  # as if the account had just been deleted
        before = list(Table.objects.values()), list(Move.objects.values())
        broadcasts.clear()
        assert saving.commit_changes(changes) == [False, False]
        assert (list(Table.objects.values()), list(Move.objects.values()), broadcasts) == (*before, [])
        assert "A batch of 2 changes failed" in caplog.text

    @pytest.mark.parametrize("committed", [False, True])
    def test_a_move_in_a_failed_batch_is_made_exactly_once(self, two_people, table_socket, monkeypatch, committed):
        def fail(changes, write=sql.write_changes):
            if committed:
                write(changes)
            raise OperationalError("The batch's outcome is unknown.")

        table, to_act, _ = two_people
        monkeypatch.setattr(sql, "write_changes", fail)
        with table_socket(table, to_act) as socket:
            assert socket.refusal(BEG) == ("The game has moved on since then." if committed else None)
        assert (Move.objects.count(), Table.objects.get().move_number) == (2, 2)

    def test_a_move_is_committed_before_it_is_broadcast(self, two_people, monkeypatch):
        def count_on_another_connection(message):
            seen.extend(run_concurrently(Move.objects.count))

        seen = []
        divert_broadcasts(monkeypatch, count_on_another_connection)
        saving.commit_changes([prepare(two_people[0])])
        assert (seen, connection.in_atomic_block) == ([2], False)


def test_a_refused_move_leaves_nothing_of_what_it_had_written(two_people, broadcasts):
    table, to_act, _ = two_people
    Seat.objects.update(time_outs=1)
    with pytest.raises(moves.Invalid):
        moves.make_move(table.pk, 1, "run", Person(to_act))
    assert (Seat.objects.get(user=to_act).time_outs, broadcasts) == (1, [])
    moves.make_move(table.pk, 1, "beg", Person(to_act))
    assert (Seat.objects.get(user=to_act).time_outs, Table.objects.get().move_number, len(broadcasts)) == (0, 2, 1)
