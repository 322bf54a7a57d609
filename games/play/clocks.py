"""The clock of the person to act, and what running out of time leads to. The caller holds the table's lock."""

import logging
from datetime import datetime, timedelta

from django.utils import timezone

from engine.events import Discarded
from games.models import Seat, Table
from games.play.table_state import TableState
from tournaments.pairing.clocks import DAY, HOUR
from tournaments.uptime import outages

logger = logging.getLogger(__name__)

#: The level that moves for a person who does not.
STAND_IN_LEVEL = "easy"
#: Time-outs in a row that lose a game which counts.
TIME_OUTS_TO_FORFEIT = 3
#: In any other game, after this many the bot keeps the seat and nobody waits for the clock.
TIME_OUTS_TO_LOSE_SEAT = 2
#: A deadline that no task noticed for this long was not being kept, whatever the pulses say.
_UNNOTICED = timedelta(seconds=30)


class UptimeUnknown(Exception):  # noqa: N818 - it is an answer, not a fault
    """Time is up, but it is not yet known whether the site was working until then."""


def bot_level_for(sitting: TableState, seat: Seat) -> str:
    """The level that is to move for a seat without waiting, if any is."""
    if seat.bot or not seat.time_outs:
        return seat.bot
    # To a person, their discards are one move.
    finishing = sitting.game.events == (Discarded(seat.number),) and sitting.game.view(None).phase == "discard"
    return STAND_IN_LEVEL if finishing or is_kept_by_bot(sitting.table, seat) else ""


def is_kept_by_bot(table: Table, seat: Seat) -> bool:
    """Return whether a bot plays for this person, without waiting, until they say that they are back."""
    return seat.time_outs >= TIME_OUTS_TO_LOSE_SEAT and not table.counts


def turn_seconds(sitting: TableState) -> int:
    """Return the present turn's allowance.

    A slow game can begin while someone is away, so until its first trick is over everyone has at least a day.
    """
    table, hand = sitting.table, sitting.game.hand
    opening = table.clock.is_slow and hand and not hand.tricks and table.move_number == len(hand.actions) + 1
    return max(table.turn_seconds, DAY) if opening else table.turn_seconds


def next_deadline(sitting: TableState, watching: float) -> datetime | None:
    """A deadline that is already set stands. `watching` is how long the last move takes to show."""
    table, seat = sitting.table, sitting.to_act
    if not (table.clock and seat and sitting.is_running) or bot_level_for(sitting, seat):
        return None
    return table.deadline or timezone.now() + timedelta(seconds=watching + turn_seconds(sitting) + seat.reserve)


def seconds_left(sitting: TableState) -> float | None:
    due = sitting.table.deadline
    return max(0, (due - timezone.now()).total_seconds()) if due else None


def stop_clock(sitting: TableState) -> None:
    """Charge the seat to act for any reserve that it has used. An outage uses none."""
    seat, left = sitting.to_act, seconds_left(sitting)
    if seat and left is not None and left < seat.reserve:
        sitting.table.deadline = _fair_deadline(sitting, _downtime(sitting))
        seat.reserve = min(seat.reserve, seconds_left(sitting) or 0)
        seat.save(update_fields=["reserve"])
    sitting.table.deadline = None


def extend_for_outage(sitting: TableState) -> bool:
    """Start the turn again, if the site was down during it. Raises `UptimeUnknown` for a deadline only just passed."""
    table, now = sitting.table, timezone.now()
    if table.deadline is None or sitting.to_act is None:
        return False
    downtime = _downtime(sitting)
    fair = _fair_deadline(sitting, downtime)
    if fair <= now and now - table.deadline >= _UNNOTICED:
        fair = now + timedelta(seconds=min(table.turn_seconds, HOUR) + sitting.to_act.reserve)
    if fair > table.deadline:
        logger.info("An outage was forgiven: the turn at table %s starts again.", table.pk)
        table.deadline = fair
        return True
    if table.deadline <= now and not downtime.is_known_at(table.deadline):
        raise UptimeUnknown
    return False


def _allowance(sitting: TableState) -> timedelta:
    assert sitting.to_act is not None
    return timedelta(seconds=turn_seconds(sitting) + sitting.to_act.reserve)


def _downtime(sitting: TableState) -> outages.Downtime:
    assert sitting.table.deadline is not None
    return outages.downtime_since(sitting.table.deadline - _allowance(sitting))


def _fair_deadline(sitting: TableState, downtime: outages.Downtime) -> datetime:
    assert sitting.table.deadline is not None
    return downtime.extend_deadline(sitting.table.deadline, _allowance(sitting))


def clear_time_outs(seat: Seat) -> None:
    if seat.time_outs:
        seat.time_outs = 0
        seat.save(update_fields=["time_outs"])
