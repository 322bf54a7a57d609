"""Tests of opening a whole draw's tables in bulk."""

from games.models import Seat, Table
from games.tables import match_tables
from tests.support.cast import matches_of
from tournaments.models import Match


def describe_tables():
    ignored = dict.fromkeys(["id", "code", "revision", "created_at", "changed_at"])
    seats = Seat.objects.values_list("table__match", "number", "player", "entry", "controller", "bot")
    return [table | ignored for table in Table.objects.order_by("match").values()], sorted(seats)


def test_tables_opened_together_are_those_that_would_open_one_by_one(cast):
    players = [*cast.players("ABCDE"), *cast.players(3, bot="easy")]
    matches = matches_of(cast.started(players, online=True, format="round-robin"))
    cast.tasks.run(only=["games.sync_tables"])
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
    (task,) = (task for task in cast.tasks.waiting if task[0] == "games.sync_tables")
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
