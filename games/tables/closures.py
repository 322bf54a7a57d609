"""Pauses a club's tables while it is suspended or deleted, so that no clock runs against people who cannot play."""

from core import retries
from games.models import ClosurePause, Table
from games.play import attendance, clocks, narration
from games.play.table_state import lock_table, open_tables
from tournaments.models import Club
from tournaments.models.hosting import club_is_open


def sync_pauses() -> None:
    """Pause the tables of closed clubs, and resume those of clubs that have reopened. Repeats are harmless."""
    running = open_tables().filter(club__in=Club.objects.exclude(club_is_open()), paused=False)
    retries.run_each("games.pause_closed", running.values_list("pk", flat=True), _sync_pause)
    reopened = ClosurePause.objects.filter(club_is_open("table__club"))
    retries.run_each("games.resume_reopened", reopened.values_list("pk", flat=True), _sync_pause)


def _sync_pause(table_id: int) -> None:
    with lock_table(table_id) as state:
        table = state.table
        if Club.objects.filter(club_is_open(), pk=table.club_id or 0).exists():
            was_marked, _ = ClosurePause.objects.filter(table=table_id).delete()
            if was_marked and table.paused and table.state != Table.State.CLOSED:
                table.paused = False
                attendance.wait_for_everyone(state)
                attendance.save_and_start(state, narration.event_line("resumed", "The club has opened again"))
        elif not table.paused and table.state != Table.State.CLOSED:
            ClosurePause.objects.get_or_create(table_id=table_id)
            clocks.stop_clock(state)
            table.paused = True
            attendance.save_and_start(state, narration.event_line("paused", "The club has closed"))
