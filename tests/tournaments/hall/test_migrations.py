from tests.support.cast import entry_named
from tests.tournaments.hall.scenes import floor_of
from tests.tournaments.hall.test_rooms import team_event
from tests.tournaments.leagues.test_migrations import run_data_step
from tournaments.models import Call, Entry, Hall


def test_a_stored_team_hall_calls_as_many_matches_as_before(cast):
    event = team_event(cast, "ABCDEFGH", 6)
    for number, call in enumerate(Call.objects.order_by("table"), 1):
        Call.objects.filter(pk=call.pk).update(table=number, size=1)
    Hall.objects.update(tables=3)
    Entry.objects.filter(pk=entry_named(event, "A").pk).update(pinned_table=2)
    run_data_step("0020_count_a_team_halls_real_tables")
    floor = floor_of(event)
    assert [table.call.block.numbers for table in floor.seated] == ["1–2", "3–4", "5–6"]
    assert (floor.hall.tables, set(Entry.objects.values_list("pinned_table", flat=True))) == (6, {None, 3})
