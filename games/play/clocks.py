"""The clock of the person to act. Functions that change a table need the caller to hold its lock."""

import logging
from datetime import datetime, timedelta

from django.utils import timezone

from engine.events import Discarded
from games.models import Seat, Table
from games.play.table_state import TableState
from tournaments.pairing.clocks import DAY, HOUR
from tournaments.uptime import outages

logger = logging.getLogger(__name__)

#: The level of the bot that moves for a person whose time has run out.
STAND_IN_LEVEL = "easy"
#: This many time-outs in a row lose a rated game or a match's game.
TIME_OUTS_TO_FORFEIT = 3
#: In any other game, a bot keeps the seat after this many, so that nobody waits for the clock.
TIME_OUTS_TO_LOSE_SEAT = 2
#: If no task acted on a deadline for this long, the site is taken to have been down, whatever its heartbeats say.
_UNNOTICED = timedelta(seconds=30)


class UptimeUnknown(Exception):  # noqa: N818 - this is an expected outcome, not an error
    """A deadline has just passed, and it is not yet known whether the site was working until then."""


def bot_level_for(state: TableState, seat: Seat) -> str:
    """Return the level of the bot that should move for a seat without waiting, or "" if its person should move."""
    if seat.bot or not seat.time_outs:
        return seat.bot
    # One time-out covers all of a person's discards, although the engine takes them one at a time.
    discarders = [event.seat for event in state.game.events if isinstance(event, Discarded)]
    finishing = discarders == [seat.number] and state.game.view(None).phase == "discard"
    return STAND_IN_LEVEL if finishing or is_kept_by_bot(state.table, seat) else ""


def is_kept_by_bot(table: Table, seat: Seat) -> bool:
    """Return whether a bot plays for this person, without waiting, until they say that they are back."""
    return seat.time_outs >= TIME_OUTS_TO_LOSE_SEAT and not table.counts


def turn_seconds(state: TableState) -> int:
    """Return the seconds allowed for the current turn, not counting the reserve.

    A slow game can begin while someone is away, so until its first trick is over everyone has at least a day.
    """
    table, hand = state.table, state.game.hand
    opening = table.clock.is_slow and hand and not hand.tricks and table.move_number == len(hand.actions) + 1
    return max(table.turn_seconds, DAY) if opening else table.turn_seconds


def next_deadline(state: TableState, extra_seconds: float) -> datetime | None:
    """Return the current turn's deadline, keeping one that is already set. A new one gets `extra_seconds` more."""
    table, seat = state.table, state.to_act
    if not (table.clock and seat and state.is_running) or bot_level_for(state, seat):
        return None
    return table.deadline or timezone.now() + timedelta(seconds=extra_seconds + turn_seconds(state) + seat.reserve)


def seconds_left(state: TableState) -> float | None:
    due = state.table.deadline
    return max(0, (due - timezone.now()).total_seconds()) if due else None


def is_using_reserve(state: TableState) -> bool:
    seat, left = state.to_act, seconds_left(state)
    return seat is not None and left is not None and left < seat.reserve


def stop_clock(state: TableState) -> None:
    """Clear the deadline, and charge the seat to act for the reserve that it used outside any outage."""
    if (seat := state.to_act) and is_using_reserve(state):
        state.table.deadline = _extended_deadline(state, _downtime(state))
        seat.reserve = min(seat.reserve, seconds_left(state) or 0)
        seat.save(update_fields=["reserve"])
    state.table.deadline = None


def extend_for_outage(state: TableState) -> bool:
    """Restart the turn if the site was down during it, and return whether the deadline moved.

    Raises `UptimeUnknown` if the deadline passed too recently to tell.
    """
    table, now = state.table, timezone.now()
    if table.deadline is None or state.to_act is None:
        return False
    downtime = _downtime(state)
    extended = _extended_deadline(state, downtime)
    if extended <= now and now - table.deadline >= _UNNOTICED:
        extended = now + timedelta(seconds=min(table.turn_seconds, HOUR) + state.to_act.reserve)
    if extended > table.deadline:
        logger.info("An outage was forgiven: the turn at table %s starts again.", table.pk)
        table.deadline = extended
        return True
    if table.deadline <= now and not downtime.is_known_at(table.deadline):
        raise UptimeUnknown
    return False


def _allowance(state: TableState) -> timedelta:
    assert state.to_act is not None
    return timedelta(seconds=turn_seconds(state) + state.to_act.reserve)


def _downtime(state: TableState) -> outages.Downtime:
    assert state.table.deadline is not None
    return outages.downtime_since(state.table.deadline - _allowance(state))


def _extended_deadline(state: TableState, downtime: outages.Downtime) -> datetime:
    assert state.table.deadline is not None
    return downtime.extend_deadline(state.table.deadline, _allowance(state))


def clear_time_outs(seat: Seat) -> None:
    if seat.time_outs:
        seat.time_outs = 0
        seat.save(update_fields=["time_outs"])


def refill_reserves(state: TableState) -> None:
    """Give each person a full reserve for a new game. Someone who is still away gets none, as others would wait."""
    full = state.table.reserve_seconds
    if refilled := [seat for seat in state.seats if seat.is_person and not seat.time_outs and seat.reserve != full]:
        Seat.objects.filter(pk__in=[seat.pk for seat in refilled]).update(reserve=full)
        for seat in refilled:
            seat.reserve = full
