"""Reports on tables that are waiting: who has turned up for a match, and whom a slow or a held game is waiting for."""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from core import retries
from games.models import Table
from games.play import visits
from games.play.table_state import load_state, open_tables
from tournaments.clubs import notify
from tournaments.live_play import SlowTurn
from tournaments.models import Club, Notice
from tournaments.pairing.clocks import HOUR

#: More held games than this at once have one cause, and make one notice.
_MOST_ONE_BY_ONE = 2


def slow_turns(since: datetime) -> list[SlowTurn]:
    turns = []
    tables = open_tables().filter(turn_seconds__gte=HOUR, deadline__isnull=False, changed_at__lt=since)
    for table in tables.select_related("club", "match__stage__competition__season"):
        seat, owner = load_state(table).to_act, table.match.stage.competition if table.match else table.club
        if seat and seat.user and table.deadline:
            # A turn that starts again, as after a pause, has a new deadline and so is told again.
            key = f"{table.pk}:{table.move_number}:{table.deadline.timestamp():.0f}"
            zone = owner.time_zone if owner else "UTC"
            turns.append(
                SlowTurn(seat.user, key, table.get_absolute_url(), table.title, table.club_id, table.deadline, zone)
            )
    return turns


def notify_held_games() -> None:
    """Tell the organisers of each game that counts, once it has been held for longer than a turn could have lasted."""
    held = open_tables().filter(Q(match__isnull=False) | Q(rated=True), paused=False, hold_reported=False)
    by_club, now = defaultdict(list), timezone.now()
    for table in held.exclude(hold="").select_related("club"):
        allowance = min(timedelta(seconds=table.turn_seconds + table.reserve_seconds), visits.LONG_BREAK)
        if table.club and table.held_since and now - table.held_since > allowance:
            by_club[table.club].append(table)
    retries.run_each("games.report_held", by_club, lambda club: _report(club, by_club[club]))


def _report(club: Club, tables: list[Table]) -> None:
    def tell(table: Table, text: str, path: str) -> None:
        notify.send_to_organisers(club, Notice.Kind.DISPUTE, f"held:{table.pk}:{table.move_number}", text, path)

    if len(tables) > _MOST_ONE_BY_ONE:
        text = f"{len(tables)} games are waiting for their players, with the clocks stopped"
        tell(tables[0], text, club.get_absolute_url())
    else:
        for table in tables:
            text = f"{table} is waiting for its players to come back, with the clock stopped"
            tell(table, text, reverse("games:referee", args=[table.code]))
    Table.objects.filter(pk__in=[table.pk for table in tables]).update(hold_reported=True)
