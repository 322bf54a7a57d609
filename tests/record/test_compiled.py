"""Compiled statements do just what the ORM would."""

import pytest
from django.db import connection, transaction

from games.models import Move, Seat, Table
from tests.live.scenes import hosted
from tournaments.models import User, compiled


def values(instance):
    return instance and {field.name: getattr(instance, field.attname) for field in instance._meta.concrete_fields}


@pytest.fixture
def table(cast):
    cast.player_of(cast.owner)
    table = hosted(cast.owner, ["club"], club=cast.club)
    cast.tasks.run()
    return Table.objects.get(pk=table.pk)


def test_a_query_gives_the_same_rows_and_related_rows(table, django_assert_num_queries):
    def seats(code, fewer_than):
        chosen = Seat.objects.filter(number__lt=fewer_than, resigning=False, table__code=code)
        return chosen.select_related("table", "player", "user")

    def whole(rows):
        return [[values(each) for each in (seat, seat.table, seat.player, seat.user)] for seat in rows]

    query = compiled.Query(seats)
    for arguments, count in (((table.code, 2), 2), ((table.code, 1), 1), (("' OR ''='", 2), 0), (("%s", 2), 0)):
        with django_assert_num_queries(1):
            found = whole(query(*arguments))
        assert len(found) == count
        assert found == whole(seats(*arguments))


def test_a_query_takes_the_lock_that_it_asks_for(table):
    query = compiled.Query(lambda pk: Table.objects.select_for_update(no_key=True).filter(pk=pk))
    made = []
    with transaction.atomic(), connection.execute_wrapper(lambda run, sql, *rest: made.append(sql) or run(sql, *rest)):
        assert query.first(table.pk) == table
    assert ("FOR NO KEY UPDATE" in made[0]) == connection.features.has_select_for_update


def test_an_update_writes_every_field_of_one_row(cast, table):
    other, before = Table.objects.get(pk=hosted(cast.member, ["open"]).pk), table.changed_at
    table.rematch = new = Table(position={})
    new.save()
    table.title, table.paused, table.games_won, table.deadline = "Ann’s 100%", True, [2, 1], before
    compiled.update(table)
    assert values(Table.objects.get(pk=table.pk)) == values(table) | {"rematch": new.pk}
    assert table.changed_at > before
    assert values(Table.objects.get(pk=other.pk)) == values(other)


def test_an_insert_fills_in_what_save_would(cast, table):
    move = Move(game=table.game, number=99, seat=0, text="beg", made_by="account", user=cast.owner)
    compiled.insert(move)
    assert move.made_at
    assert values(Move.objects.get(number=99)) | {"id": None} == values(move)
    with pytest.raises(ValueError, match="unsaved related object"):
        compiled.insert(Move(game=table.game, number=100, user=User()))
