"""Deletes a club in two steps. It closes at once, and a sweep removes it when its owners can no longer take it back."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.errors import Conflict
from games.models import Move
from overview.club_status import changing_status, tell_owners
from tournaments.clubs.audit_log import audit
from tournaments.clubs.permissions import Power, find, require
from tournaments.models import Club, Result, Role, User

GRACE = timedelta(days=30)


def open_as_owner(user: User, slug: str) -> Club:
    """Return a club of which the user is an owner, even if it is closed."""
    club = find(Club.objects.all(), slug=slug)
    require_owner(user, club)
    return club


def require_owner(user: User, club: Club) -> None:
    if not club.memberships.filter(user=user, role=Role.OWNER).exists():
        require(user, club, Power.OWN)


def is_past_grace(club: Club) -> bool:
    return club.purge_at is not None and club.purge_at <= timezone.now()


def delete_club(actor: User, club: Club) -> None:
    """Close a club and set the date of its removal. Deleting it again does not move that date."""
    with changing_status(club):
        require_owner(actor, club)
        if club.purge_at is None:
            club.purge_at = timezone.now() + GRACE
            audit(club, actor, "club.deleted", club, "Deleted the club")
            tell_owners(actor, club, f"Another owner has deleted {club}. You can take it back for {GRACE.days} days")


def take_back(actor: User, club: Club) -> None:
    with changing_status(club):
        require_owner(actor, club)
        if is_past_grace(club):
            raise Conflict(f"The {GRACE.days} days are over, and {club} is being removed.")
        if club.purge_at:
            club.purge_at = None
            audit(club, actor, "club.taken-back", club, "Took the club back, after it was deleted")
            tell_owners(actor, club, f"Another owner has taken {club} back, so it will not be removed")


def clubs_to_purge() -> QuerySet[Club]:
    return Club.objects.filter(purge_at__lte=timezone.now())


def purge(club_id: int) -> None:
    """Delete every row of a club whose grace period is over. An interrupted purge goes on from where it stopped.

    Deleting the club's own row would do it all, since everything that a club has cascades from it. The bulky rows go
    first in short transactions only so that a long history neither fills the memory nor holds SQLite's lock for long.
    """
    if (club := clubs_to_purge().filter(pk=club_id).first()) is None:
        return
    bulky: list[tuple[QuerySet[Any], int]] = [
        (Move.objects.filter(game__table__club=club), 5000),
        (club.tables.all(), 100),
        (Result._base_manager.filter(club=club), 200),
        (club.audit_entries.all(), 500),
        (club.notices.all(), 500),
    ]
    for rows, size in bulky:
        while _delete_if_due(club_id, rows.model._base_manager.filter(pk__in=rows.order_by().values("pk")[:size])):
            pass
    _delete_if_due(club_id, Club.objects.filter(pk=club_id))


@transaction.atomic
def _delete_if_due(club_id: int, rows: QuerySet[Any]) -> bool:
    """Delete rows under the club's lock, unless it has just been taken back. Return whether there were any."""
    is_due = bool(clubs_to_purge().select_for_update(no_key=True).filter(pk=club_id).values_list("pk"))
    return is_due and rows.delete()[0] > 0
