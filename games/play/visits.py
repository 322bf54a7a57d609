"""Works out who is at a table, and whom play is waiting for. `attendance` writes the visits that this reads."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from games.models import Seat, Table, Visit
from games.play import clocks
from games.play.table_state import TableState
from tournaments.uptime.outages import RECONNECT_TIME

#: People are expected to wait this long for a stopped game. After that, it is fair for them to have left.
LONG_BREAK = timedelta(minutes=15)


def any_live(visits: Iterable[Visit]) -> bool:
    return any(visit.is_live for visit in visits)


def awaited_seats(state: TableState) -> list[Seat]:
    """Return the seats whose people must come before play starts or goes on. It makes no query during play."""
    table = state.table
    if not table.is_waiting_for_people:
        return []
    unseated = [seat for seat in state.seats if not seat.controller]
    people = [seat for seat in state.seats if seat.is_person]
    # Someone who is alone with bots keeps nobody waiting, and no clock runs out while they are away.
    alone = table.state == Table.State.WAITING and len(people) == 1 and not unseated
    if table.clock.is_slow or alone:
        return unseated
    visits = state.visits
    here = {visit.seat_id for visit in visits if visit.is_live and not visit.is_idle}
    absent = [seat for seat in people if seat.pk not in here]
    if here:
        absent = [seat for seat in absent if _is_waited_for(table, seat, visits)]
    return unseated + absent


def _is_waited_for(table: Table, seat: Seat, visits: list[Visit]) -> bool:
    """Return whether the people who are present must wait for this absent person.

    If everyone was cut off, the clock restarts as soon as anyone returns, so staying away cannot save a lost game.
    After a long break, play waits for everyone who was there when it stopped, but not for anyone who had already left.
    """
    if clocks.is_kept_by_bot(table, seat):
        return False
    if table.hold != Table.Hold.DESERTED or table.held_since is None:
        return True
    last_seen = max((visit.seen_at for visit in visits if visit.seat_id == seat.pk), default=table.held_since)
    walked_out = table.held_since - last_seen > Visit.LINGER
    return not walked_out and timezone.now() - table.held_since > LONG_BREAK


def has_time_out_witness(state: TableState, seat: Seat) -> bool:
    """Return whether someone at the table is known to have been connected when this seat's time ran out.

    A broken connection can look open for minutes. That is enough for a first time-out, which only costs one move. A
    further time-out needs a heartbeat since the deadline, from someone who has not just reconnected.
    """
    table, live = state.table, [visit for visit in state.visits if visit.is_live]
    assert table.deadline is not None
    settled = [visit for visit in live if visit.began_at <= max(table.changed_at, timezone.now() - RECONNECT_TIME)]
    if live and settled == live and not seat.time_outs:
        return True
    return any(visit.seen_at >= table.deadline for visit in settled)
