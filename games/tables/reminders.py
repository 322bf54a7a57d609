"""Sends notices about games that are waiting for someone. The sweeps call these functions."""

from collections import defaultdict
from datetime import timedelta

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from core import retries
from games.models import Seat, Table
from games.play import visits
from games.play.table_state import load_state, open_tables
from tournaments.clubs import notify
from tournaments.leagues.scheduling.rescheduling import format_time
from tournaments.models import Club, Notice, PushSubscription
from tournaments.pairing.clocks import HOUR

#: The reminder waits this long, since a player who is at the table does not need one.
_TURN_REMINDER_DELAY = timedelta(minutes=15)
#: A table that opened longer ago than this is no longer news.
_NEW_TABLE_AGE = timedelta(minutes=30)
#: If more of a club's games than this stop together, they probably share a cause, so one notice covers them all.
_MAX_SEPARATE_NOTICES = 2


def notify_open_tables() -> None:
    """Tell the players of an online match or a duplicate that its table has opened, unless they have sat down."""
    tables = open_tables().filter(Q(match__isnull=False) | Q(deal_set__isnull=False), state=Table.State.WAITING)
    seats = Seat.objects.filter(table__in=tables.filter(created_at__gt=timezone.now() - _NEW_TABLE_AGE), controller="")
    reachable = Q(player__user__isnull=False) | Q(player__in=PushSubscription.objects.values("player"))
    notices = []
    for seat in seats.filter(reachable).select_related("table", "player__user"):
        table, player = seat.table, seat.player
        assert player is not None
        text = f"Your online table is ready: {table.title}"
        for recipient in notify.list_recipients([player]):
            key, path = f"table:{table.pk}", table.get_absolute_url()
            notices.append(notify.table_notice(recipient, player.club_id, key, text, path))
    notify.send(notices)


def notify_slow_turns() -> None:
    """Remind players that it is their turn in a slow game, which allows hours or days for a move."""
    notices, cutoff = [], timezone.now() - _TURN_REMINDER_DELAY
    tables = open_tables().filter(turn_seconds__gte=HOUR, deadline__isnull=False, changed_at__lt=cutoff)
    for table in tables.select_related("club", "match__stage__competition__season"):
        seat, owner = load_state(table).to_act, table.match.stage.competition if table.match else table.club
        recipient = seat and (seat.user or seat.player)
        if seat and recipient and table.deadline:
            # The key includes the deadline, so a turn that restarts after a pause gets a new reminder.
            key = f"turn:{table.pk}:{table.move_number}:{table.deadline.timestamp():.0f}"
            zone = (seat.user and seat.user.time_zone) or (owner.time_zone if owner else "UTC")
            deadline = format_time(table.deadline, zone)
            text, path = f"It is your turn in {table.title}. Move by {deadline}", table.get_absolute_url()
            notices.append(notify.NewNotice(recipient, table.club_id, Notice.Kind.TURN, key, text, path))
    notify.send(notices)


def notify_held_games() -> None:
    """Notify the organisers when a match or a rated game has waited for absent players for longer than a turn."""
    tables = open_tables().filter(Q(match__isnull=False) | Q(rated=True), paused=False, hold_reported=False)
    by_club, now = defaultdict(list), timezone.now()
    for table in tables.exclude(hold="").select_related("club"):
        allowance = min(timedelta(seconds=table.turn_seconds + table.reserve_seconds), visits.LONG_BREAK)
        if table.club and table.held_since and now - table.held_since > allowance:
            by_club[table.club].append(table)
    retries.run_each("games.report_held", by_club, lambda club: _notify_organisers(club, by_club[club]))


def _notify_organisers(club: Club, tables: list[Table]) -> None:
    def send(table: Table, text: str, path: str) -> None:
        notify.send_to_organisers(club, Notice.Kind.DISPUTE, f"held:{table.pk}:{table.move_number}", text, path)

    if len(tables) > _MAX_SEPARATE_NOTICES:
        text = f"{len(tables)} games are waiting for their players, with the clocks stopped"
        send(tables[0], text, club.get_absolute_url())
    else:
        for table in tables:
            text = f"{table} is waiting for its players to come back, with the clock stopped"
            send(table, text, reverse("games:referee", args=[table.code]))
    Table.objects.filter(pk__in=[table.pk for table in tables]).update(hold_reported=True)
