"""Tests of opening a whole draw's tables, and dealing at them, in bulk."""

import pytest

from games.models import Game, Move, Seat, Table
from games.play import moves
from games.play.participants import Person
from games.tables import match_tables, seats
from tests.games.scenes import make_overdue
from tests.support.cast import matches_of
from tournaments.models import Match


def describe_tables():
    ignored = dict.fromkeys(["id", "code", "revision", "created_at", "changed_at"])
    seats = Seat.objects.values_list("table__match", "number", "player", "entry", "controller", "bot")
    return [table | ignored for table in Table.objects.order_by("match").values()], sorted(seats)


def test_tables_opened_together_are_those_that_would_open_one_by_one(cast):
    players = [*cast.players("ABCDE"), *cast.players(3, bot="easy")]
    matches = matches_of(cast.started(players, online=True, format="round-robin"))
    cast.tasks.run(only=["games.open_tables", "games.sync_tables"])
    together = describe_tables()
    Table.objects.all().delete()
    for match in matches:
        match_tables.sync_tables(match.pk)
    one_by_one = describe_tables()
    for table in together[0] + one_by_one[0]:
        table["due_at"] = bool(table["due_at"])
    assert (len(together[0]), together) == (4, one_by_one)


def test_it_takes_a_few_queries_and_stops_at_the_sites_limit(cast, settings, django_assert_max_num_queries):
    settings.MAX_TABLES = 12
    cast.started(cast.players(32), online=True)
    (task,) = (task for task in cast.tasks.waiting if task[0] == "games.open_tables")
    cast.tasks.lose()
    with django_assert_max_num_queries(15):
        cast.tasks.call(*task[:2])
    cast.tasks.run()
    assert (Table.objects.count(), Match.objects.exclude(queued_at=None).count()) == (12, 4)


def test_a_table_that_another_worker_opens_meanwhile_is_not_opened_twice(cast, monkeypatch):
    def insert_after_a_rival(new_tables, insert=match_tables.insert_tables):
        match_tables.sync_tables(new_tables[0][0].match_id)
        insert(new_tables)

    monkeypatch.setattr(match_tables, "insert_tables", insert_after_a_rival)
    cast.started(cast.players(4), online=True)
    cast.tasks.run()
    assert (Table.objects.count(), Seat.objects.count()) == (2, 4)


@pytest.fixture
def crowd(cast):
    """Seat everyone at a draw's four tables at once, and return the task that is to deal at them."""
    cast.started(cast.players(8), online=True)
    cast.tasks.run()
    arrivals = [seats.Arrival(seat.table_id, Person(linked=seat.player), "", False) for seat in Seat.objects.all()]
    seats.arrive_together(arrivals)
    (task,) = cast.tasks.waiting
    return task[:2]


def test_tables_that_fill_together_are_dealt_once_each_in_a_few_queries(cast, crowd, django_assert_max_num_queries):
    moves.deal_or_move_bot(Table.objects.first().pk, 0)
    with django_assert_max_num_queries(11):
        cast.tasks.call(*crowd)
    cast.tasks.run(times=2)
    assert (Game.objects.count(), len(set(Move.objects.values_list("text"))), Move.objects.count()) == (4, 4, 4)
    assert set(Match.objects.filter(round=1).values_list("state", flat=True)) == {"playing"}


def test_if_one_table_fails_the_deal_the_sweep_deals_at_the_others(cast, crowd, failing_rows):
    Table.objects.first().delete()
    cast.tasks.run()
    assert not Move.objects.exists()
    make_overdue()
    cast.tasks.sweep()
    assert Move.objects.count() == 3
