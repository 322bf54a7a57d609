"""What the things that happen most at a table ask of the database and the queue. benchmarks/live.py rests on these."""

from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from django.db import connection

from games.live.consumers import TableConsumer
from games.play import frames, moves
from games.play.participants import Person
from games.tables import match_tables, seats
from tests.games.scenes import current_state, move, seated_match
from tournaments.models import Club, User


@pytest.fixture
def table(cast):
    _, table = seated_match(cast, pairs=True, preset="yorkshire", best_of=3, house_rules={"target": 99})
    cast.tasks.run()
    return table


@pytest.fixture
def costing(monkeypatch):
    """Gives the first word of each statement."""

    @contextmanager
    def measure():
        words = []

        def note(execute, sql, *rest):
            words.extend({sql.split()[0]} - {"BEGIN", "COMMIT"})
            return execute(sql, *rest)

        with connection.execute_wrapper(note):
            yield words

    return measure


def test_a_move_is_one_read_and_one_write_and_queues_nothing_until_the_hand_ends(cast, table, costing):
    def expected(write):
        """SQLite has no round trips to save."""
        return ["SELECT", "WITH"] if connection.vendor == "postgresql" else ["SELECT", "SELECT", "UPDATE", write]

    while seat := (state := current_state(table)).to_act:
        assert not cast.tasks.waiting
        person = Person(User.objects.get(pk=seat.user_id))
        with costing() as statements:
            moves.make_move(table.pk, state.table.move_number, str(state.game.legal_actions()[0]), person)
        assert statements == expected("INSERT")
    assert len(cast.tasks.waiting) == 1

    with costing() as statements:
        assert seats.ask_for_next_deal(table.pk, Person(cast.member), state.table.move_number)
    assert statements == expected("UPDATE")
    assert len(cast.tasks.waiting) == 1


def test_lining_up_a_match_that_has_its_table_does_not_look_for_room(table, django_assert_max_num_queries):
    with django_assert_max_num_queries(11):
        match_tables.sync_tables(table.match_id)


class Wired(TableConsumer):
    """A socket with no server round it."""

    def __init__(self, table, cookie):
        super().__init__()
        self.scope = {"url_route": {"kwargs": {"code": table.code}}}
        self.headers = {"origin": "here", "cookie": cookie}
        self.channel_name, self.to_itself = "own", []
        self.channel_layer = SimpleNamespace(send=self.post)

    async def post(self, channel, message):
        self.to_itself.append(message)

    async def base_send(self, message):
        pass

    async def join(self, group):
        pass

    async def announce(self, **options):
        pass


def finish(coroutine):
    """Run one that never has to wait."""
    with pytest.raises(StopIteration):
        coroutine.send(None)


@pytest.mark.parametrize("public", [True, False])
def test_a_players_heartbeat_is_one_trip_to_the_database(cast, table, costing, monkeypatch, public):
    async def here(function, *arguments):
        visits.append(function)
        return function(*arguments)

    visits = []
    for module in ("games.live.consumers", "tournaments.accounts.consumers"):
        monkeypatch.setattr(f"{module}.run_in_thread", here)
    Club.objects.update(is_public=public)
    socket = Wired(table, f"sessionid={cast.browser(cast.member).session.session_key}")
    finish(socket.check_credentials())
    finish(socket.opened())
    beat = f'{{"type": "sync", "revision": {socket.revision}}}'

    visits.clear()
    with costing() as statements:
        finish(socket.heard(beat))
    assert (len(statements) <= 3, len(visits)) == (True, 1)

    move(table)  # and its broadcast is just behind the heartbeat
    visits.clear()
    finish(socket.heard(beat))
    finish(socket.table_changed(frames.build_broadcast(current_state(table))))
    finish(socket.table_look_again(socket.to_itself.pop()))
    assert len(visits) == 1

    move(table)  # and its broadcast is lost
    finish(socket.heard(beat))
    finish(socket.table_look_again(socket.to_itself.pop()))
    assert socket.revision == current_state(table).table.revision

    move(table)  # and so is the socket's message to itself
    finish(socket.heard(beat))
    finish(socket.heard(beat))
    assert socket.revision == current_state(table).table.revision
