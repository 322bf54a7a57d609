"""Compiled statements do just what the ORM would."""

from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.db.models import F

from games.models import Move, Seat, Table
from tests.games.scenes import host_casual_table
from tournaments.models import User, compiled


def values(instance):
    return instance and {field.name: getattr(instance, field.attname) for field in instance._meta.concrete_fields}


@pytest.fixture
def table(cast):
    cast.player_of(cast.owner)
    table = host_casual_table(cast.owner, ["club"], club=cast.club)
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


def test_an_instance_is_stored_as_far_as_the_orm_knows(table):
    seats = compiled.Query(lambda pk: Seat.objects.filter(table=pk).select_related("table").defer("reserve"))
    first, second = seats(table.pk)
    assert first.table is second.table
    assert (first.get_deferred_fields(), first.reserve) == ({"reserve"}, Seat.objects.get(pk=first.pk).reserve)
    assert first.table.created_at.utcoffset() == timedelta(0)
    first.time_outs = 2
    first.save()
    assert list(table.seats.values_list("time_outs", flat=True)) == [2, 0]


def test_a_routine_reads_afresh_in_one_statement_what_it_read_before(cast, table, django_assert_num_queries):
    users = compiled.Query(lambda name: User.objects.filter(username=name, is_active=True))
    tables = compiled.Query(lambda pk: Table.objects.select_related("club", "game", "match").filter(pk=pk))
    routine, owner, member = compiled.Routine(), cast.owner, cast.member

    def look(user, statements):
        with django_assert_num_queries(statements), routine.running():
            found, at = users.first(user.username), tables.first(table.pk)
        return [values(each) for each in (found, at, at.club, at.game, at.match)]

    assert look(owner, 2) == look(owner, 1)
    User.objects.filter(pk=owner.pk).update(is_active=False)
    Table.objects.update(title="Changed")
    stored = Table.objects.get()
    assert look(owner, 1) == [None, values(stored), values(stored.club), values(stored.game), None]
    assert look(member, 2)[0] == look(member, 1)[0] == values(member)
    with django_assert_num_queries(1):
        assert users.first(member.username) == member


class TestRevising:
    def test_it_writes_what_has_changed_in_one_row(self, cast, table):
        other, before = Table.objects.get(pk=host_casual_table(cast.member, ["open"]).pk), table.changed_at
        revised = compiled.Revised(table)
        Table.objects.filter(pk=table.pk).update(watched_until=before)
        table.rematch = new = Table(position={})
        new.save()
        table.title, table.paused, table.deadline = "Ann’s 100%", True, before
        table.games_won[0] += 1
        assert revised.save()
        assert values(Table.objects.get(pk=table.pk)) == values(table) | {"rematch": new.pk, "watched_until": before}
        assert table.changed_at > before
        assert values(Table.objects.get(pk=other.pk)) == values(other)

        table.paused = False
        assert revised.save()
        assert not Table.objects.get(pk=table.pk).paused

    @pytest.mark.parametrize("overtaken", [False, True])
    @pytest.mark.parametrize("kind", [Move, Seat])
    def test_a_row_that_goes_along_is_saved_only_with_it(self, table, kind, overtaken):
        revised = compiled.Revised(table)
        along = Move(game=table.game, text="beg", made_by="bot") if kind is Move else table.seats.first()
        along.number, table.title, table.revision = 99, "Changed", table.revision + 1
        Table.objects.update(revision=F("revision") + int(overtaken))
        assert revised.save(along) != overtaken
        saved = kind.objects.filter(number=99).count(), Table.objects.filter(title="Changed").count()
        assert saved == ((0, 0) if overtaken else (1, 1))


def test_an_insert_fills_in_what_save_would(cast, table):
    move = Move(game=table.game, number=99, seat=0, text="beg", made_by="account", user=cast.owner)
    compiled.save(move)
    assert move.made_at
    assert values(Move.objects.get(number=99)) | {"id": None} == values(move)
    with pytest.raises(ValueError, match="unsaved related object"):
        compiled.save(Move(game=table.game, number=100, user=User()))
