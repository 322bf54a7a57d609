"""Who has turned up at a table, and whom a slow game is waiting for."""

from datetime import datetime

from games.models import Seat
from games.sitting import load, open_tables
from tournaments.live_play import SlowTurn
from tournaments.models import Match
from tournaments.pairing.clocks import HOUR


def seated_entries(match: Match) -> set[int]:
    seats = Seat.objects.filter(table__in=open_tables().filter(match=match, attempt=match.attempt))
    line_ups = {(seat.table_id, seat.entry_id) for seat in seats}
    short = {(seat.table_id, seat.entry_id) for seat in seats if not seat.controller}
    return {entry for _, entry in line_ups - short if entry}


def slow_turns(since: datetime) -> list[SlowTurn]:
    turns = []
    tables = open_tables().filter(turn_seconds__gte=HOUR, deadline__isnull=False, changed_at__lt=since)
    for table in tables.select_related("club", "match__stage__competition__season"):
        seat, owner = load(table).to_act, table.match.stage.competition if table.match else table.club
        if seat and seat.user and table.deadline:
            key, zone = f"{table.pk}:{table.move_number}", owner.time_zone if owner else "UTC"
            turns.append(
                SlowTurn(seat.user, key, table.get_absolute_url(), table.title, table.club_id, table.deadline, zone)
            )
    return turns
