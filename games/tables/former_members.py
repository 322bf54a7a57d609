"""Takes seats away from accounts that have left a club, or that are being deleted."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from core import retries
from core.errors import Conflict
from games.models import Controller, Seat, Table
from games.play import saving
from games.play.table_state import lock_table, open_tables
from games.tables.seats import give_up_seat
from tournaments.clubs.locking import broadcast_change
from tournaments.models import Club, Membership, User
from tournaments.models.hosting import club_is_open


def unseat_former_members(club: Club | None = None) -> None:
    """Free each seat at an open club table whose account is no longer a member, in one club or in all."""
    seats = _former_members_seats().filter(table__club=club) if club else _former_members_seats()
    retries.run_each("games.unseat", seats.values_list("table", "pk"), lambda row: _unseat(*row))


def open_seats(user: User) -> QuerySet[Seat]:
    return Seat.objects.filter(user=user, table__in=open_tables())


def tables_to_finish(user: User) -> QuerySet[Table]:
    """Return the matches and rated games that a user is in the middle of, and could go on with."""
    counting = open_tables().filter(Q(match__isnull=False) | Q(rated=True), club_is_open("club"))
    return counting.filter(seats__user=user).exclude(state=Table.State.WAITING)


def free_seats(user: User, *, even_in_play: bool = False) -> None:
    """Take an account out of every open table. Unless `even_in_play`, refuse if it has a game to finish."""
    for table_id in open_seats(user).values_list("table", flat=True):
        _free_seat(table_id, open_seats(user), None if even_in_play else tables_to_finish(user))


def _former_members_seats() -> QuerySet[Seat]:
    is_member = Exists(Membership.objects.filter(user=OuterRef("user"), club=OuterRef("table__club")))
    return Seat.objects.filter(~is_member, table__in=open_tables().exclude(club=None), user__isnull=False)


def _unseat(table_id: int, seat_id: int) -> None:
    _free_seat(table_id, _former_members_seats().filter(pk=seat_id))


def _free_seat(table_id: int, wanted: QuerySet[Seat], unless_among: QuerySet[Table] | None = None) -> None:
    """Free a table's wanted seat. In a match or a rated game its clock keeps running, so leaving avoids no loss."""
    with lock_table(table_id) as state:
        if (seat_id := wanted.filter(table=table_id).values_list("pk", flat=True).first()) is None:
            return
        table, seat = state.table, next(seat for seat in state.seats if seat.pk == seat_id)
        if unless_among is not None and unless_among.filter(pk=table_id).exists():
            raise Conflict(f"{table} has just begun. Finish it or resign.")
        waiting = table.state == Table.State.WAITING
        if table.match_id or table.deal_set_id or (table.rated and not waiting):
            # The player keeps the seat, and can retake it with a new private link or after being readmitted.
            seat.user, seat.controller, seat.resigning = None, "" if waiting else Controller.LINK, False
            seat.save()
            seat.visits.update(is_open=False)
            saving.save_table(state)
        else:
            give_up_seat(state, seat)
    if table.club_id:
        broadcast_change(table.club_id)
