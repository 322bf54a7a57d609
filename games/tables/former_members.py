"""Takes seats away from accounts that have left a club."""

from django.db.models import Exists, OuterRef, QuerySet

from core import retries
from games.models import Controller, Seat, Table
from games.play import saving
from games.play.table_state import lock_table, open_tables
from games.tables.seats import give_up_seat
from tournaments.clubs.locking import broadcast_change
from tournaments.models import Club, Membership


def unseat_former_members(club: Club | None = None) -> None:
    """Free each seat at an open club table whose account is no longer a member, in one club or in all."""
    seats = _former_members_seats().filter(table__club=club) if club else _former_members_seats()
    retries.run_each("games.unseat", seats.values_list("table", "pk"), lambda row: _unseat(*row))


def _former_members_seats() -> QuerySet[Seat]:
    is_member = Exists(Membership.objects.filter(user=OuterRef("user"), club=OuterRef("table__club")))
    return Seat.objects.filter(~is_member, table__in=open_tables().exclude(club=None), user__isnull=False)


def _unseat(table_id: int, seat_id: int) -> None:
    """Free one seat. In a match or a rated game its clock keeps running, so leaving the club cannot avoid a loss."""
    with lock_table(table_id) as state:
        if not _former_members_seats().filter(pk=seat_id).exists():
            return
        table, seat = state.table, next(seat for seat in state.seats if seat.pk == seat_id)
        waiting = table.state == Table.State.WAITING
        if table.match_id or (table.rated and not waiting):
            # The player keeps the seat, and can retake it with a new private link or after being readmitted.
            seat.user, seat.controller, seat.resigning = None, "" if waiting else Controller.LINK, False
            seat.save()
            seat.visits.update(is_open=False)
            saving.save_table(state)
        else:
            give_up_seat(state, seat)
    assert table.club_id is not None
    broadcast_change(table.club_id)
