"""The clock of the person to act, and what running out of time leads to. The caller holds the table's lock."""

from datetime import datetime, timedelta

from django.utils import timezone

from engine.events import Discarded
from games.models import Seat
from games.sitting import Sitting
from tournaments.pairing.clocks import HOUR

#: The level that moves for a person who does not.
STAND_IN = "easy"
#: Time-outs in a row that lose a game which counts.
FORFEIT_AT = 3
#: In any other game, after this many the bot keeps the seat and nobody waits for the clock.
STAND_IN_AT = 2
#: A deadline that nothing noticed for this long passed while the site was down.
_SITE_WAS_DOWN = timedelta(seconds=20)


def bot_for(sitting: Sitting, seat: Seat) -> str:
    """The level that is to move for a seat without waiting, if any is."""
    if seat.bot or not seat.time_outs:
        return seat.bot
    # To a person, their discards are one move.
    finishing = sitting.game.events == (Discarded(seat.number),) and sitting.game.view(None).phase == "discard"
    return STAND_IN if finishing or (seat.time_outs >= STAND_IN_AT and not sitting.table.counts) else ""


def deadline(sitting: Sitting, watching: float) -> datetime | None:
    """A deadline that is already set stands. `watching` is how long the last move takes to show."""
    table, seat = sitting.table, sitting.to_act
    if not (table.clock and seat and sitting.is_running) or bot_for(sitting, seat):
        return None
    return table.deadline or timezone.now() + timedelta(seconds=watching + table.turn_seconds + seat.reserve)


def seconds_left(sitting: Sitting) -> float | None:
    due = sitting.table.deadline
    return max(0, (due - timezone.now()).total_seconds()) if due else None


def stop(sitting: Sitting) -> None:
    """Charge the seat to act for any reserve that it has used."""
    seat, left = sitting.to_act, seconds_left(sitting)
    if seat and left is not None and left < seat.reserve:
        seat.reserve = left
        seat.save(update_fields=["reserve"])
    sitting.table.deadline = None


def forgive_outage(sitting: Sitting) -> bool:
    """Give a new turn, of an hour at most, if the deadline passed when nobody could have moved."""
    table, now = sitting.table, timezone.now()
    if table.deadline is None or now - table.deadline < _SITE_WAS_DOWN:
        return False
    assert sitting.to_act is not None
    table.deadline = now + timedelta(seconds=min(table.turn_seconds, HOUR) + sitting.to_act.reserve)
    return True


def mark_present(seat: Seat) -> None:
    if seat.time_outs:
        seat.time_outs = 0
        seat.save(update_fields=["time_outs"])
