"""Records people arriving at a table and leaving, and holds play while the people it needs are away.

No clock starts against someone who had no fair chance to be there, and no clock runs while nobody is connected. A slow
game is the exception, because its players are not expected to be there together.
"""

from collections.abc import Collection
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from games.models import Controller, Seat, Table, Visit
from games.play import clocks, narration, saving, sql, visits
from games.play.participants import Person
from games.play.table_state import TableState, lock_table
from games.tables import capacity
from tournaments.uptime.outages import RECONNECT_TIME

#: A table counts as watched for this long after a heartbeat. A browser slows a hidden tab's to one a minute.
WATCHED_FOR = timedelta(seconds=80)


def check_in(state: TableState, seat: Seat, key: str, idle: bool) -> tuple[Visit, bool]:
    """Note that a seat's person is connected, and start play if it was waiting only for them.

    Nothing is saved. Return the visit for the caller to save, and whether the table needs saving too.
    """
    table, now, new_link = state.table, timezone.now(), False
    before = table.hold, visits.awaited_seats(state)
    hold_if_deserted(state)
    own = [visit for visit in state.visits if visit.seat_id == seat.pk]
    visit = next((each for each in own if each.key == key and each.is_live), None)
    if visit is None:
        # A finished visit's row is used again, so that a seat never has more rows than it had sockets at once.
        if (visit := next((each for each in own if not each.is_live), None)) is None:
            state.visits.append(visit := Visit(seat=seat))
        visit.key, visit.began_at, visit.is_open = key, now, True
        # The link may have been replaced. Saving makes the other sockets' snapshots, which have its old key, stale.
        new_link = seat.controller == Controller.LINK
    visit.seen_at, visit.is_idle = now, idle
    return visit, _start_if_ready(state) or new_link or (table.hold, visits.awaited_seats(state)) != before


def renew_visits(keys: Collection[str], **fields: bool) -> set[str]:
    """Extend live visits without any table's lock, and return the keys that have none and so need `check_in`."""
    now = timezone.now()
    with sql.write_transaction():
        live = Visit.objects.filter(key__in=keys, is_open=True, seen_at__gt=now - Visit.LINGER)
        if live.update(seen_at=now, **fields) == len(keys):
            return set()
        return set(keys) - set(live.values_list("key", flat=True))


def mark_watched(viewers: Collection[tuple[TableState, Person]]) -> None:
    """Extend `watched_until` at the tables where only bots play, and where a viewer is seated and waiting to begin."""
    watched = {
        state.table.pk
        for state, person in viewers
        if (state.table.state == Table.State.WAITING and state.seat_of(person))
        or (state.table.state != Table.State.CLOSED and all(seat.bot for seat in state.seats))
    }
    if watched:
        with sql.write_transaction():
            sql.select_tables(watched, lock=True)  # An update alone would lock them in any order, and could deadlock.
            Table.objects.filter(pk__in=watched).update(watched_until=timezone.now() + WATCHED_FOR)


def check_out(table_id: int, person: Person, key: str = "", cut_off: bool = False) -> None:
    """End a visit. When a connection was `cut_off` at an unknown time, the turn uses none of the seat's reserve."""
    with suppress(Table.DoesNotExist), lock_table(table_id) as state:
        table = state.table
        visit = next((each for each in state.visits if each.key == (key or person.keys[0]) and each.is_live), None)
        if visit is None:
            return
        visit.is_open, visit.seen_at = False, visit.seen_at if cut_off else timezone.now()
        visit.save()
        if not (cut_off or visits.any_live(state.visits)) and _can_hold(table):
            clocks.stop_clock(state)
        hold_if_deserted(state)
        if table.is_waiting_for_people:
            saving.save_table(state)


def hold_if_deserted(state: TableState) -> bool:
    """Hold a timed game if nobody is connected, and return whether it was held. The caller saves the table."""
    table = state.table
    if table.hold or table.paused or not _can_hold(table) or visits.any_live(state.visits):
        return False
    table.hold, table.hold_reported, table.deadline = Table.Hold.DESERTED, False, None
    table.held_since = max((visit.seen_at for visit in state.visits), default=timezone.now())
    return True


def wait_for_everyone(state: TableState) -> None:
    """Hold a timed game after a break until everyone is there at once. The caller then calls `save_and_start`."""
    table = state.table
    if _can_hold(table):
        table.hold, table.held_since, table.hold_reported = Table.Hold.BREAK, timezone.now(), False


def save_and_start(state: TableState, *happened: narration.EventLine) -> None:
    """Save a change to a table's seats or state, and start play if nobody is awaited any more."""
    _start_if_ready(state)
    saving.save_table(state, happened)


def _start_if_ready(state: TableState) -> bool:
    table = state.table
    if not table.is_waiting_for_people or visits.awaited_seats(state):
        return False
    if table.state == Table.State.WAITING:
        if not capacity.can_begin(table):
            return False
        table.state = Table.State.PLAYING
    others_reconnecting = table.hold == Table.Hold.DESERTED
    table.hold, table.held_since = "", None
    if others_reconnecting:
        table.deadline = clocks.next_deadline(state, RECONNECT_TIME.total_seconds())
    return True


def _can_hold(table: Table) -> bool:
    begun = table.state in (Table.State.PLAYING, Table.State.SCORING)
    return begun and bool(table.clock) and not table.clock.is_slow
