"""Takes seats and tables away when what they rested on has gone: a person's membership, or a match."""

from django.db.models import Exists, OuterRef, QuerySet

from core import retries
from games.models import Controller, Seat, Table
from games.play import saving
from games.play.table_state import lock_table, open_tables
from games.tables import seats
from tournaments.clubs.locking import broadcast_change
from tournaments.models import Club, Membership


def unseat_former_members(club: Club | None = None) -> None:
    """Free each seat at a club's open table that is held by, or kept for, an account that is no longer a member."""
    seats = _of_former_members().filter(table__club=club) if club else _of_former_members()
    retries.run_each("games.unseat", seats.values_list("table", "pk"), lambda row: _unseat(*row))


def _of_former_members() -> QuerySet[Seat]:
    is_member = Exists(Membership.objects.filter(user=OuterRef("user"), club=OuterRef("table__club")))
    return Seat.objects.filter(~is_member, table__in=open_tables().exclude(club=None), user__isnull=False)


def _unseat(table_id: int, seat_id: int) -> None:
    """A game that counts goes on with the seat's clock running, so that leaving the club escapes no loss."""
    with lock_table(table_id) as sitting:
        if not _of_former_members().filter(pk=seat_id).exists():
            return
        table, seat = sitting.table, next(each for each in sitting.seats if each.pk == seat_id)
        waiting = table.state == Table.State.WAITING
        if table.match_id or (table.rated and not waiting):
            # The seat stays its player's, to be taken again by a new private link or by an account that is let back.
            seat.user, seat.controller, seat.resigning = None, "" if waiting else Controller.LINK, False
            seat.save()
            seat.visits.update(is_open=False)
            saving.save_table(sitting)
        else:
            seats.give_up_seat(sitting, seat)
    assert table.club_id is not None
    broadcast_change(table.club_id)
