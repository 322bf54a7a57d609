"""The club's lock, and the broadcast that makes its open pages refresh after a change."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from core.after_commit import broadcast
from tournaments.models import Club


def club_group(club_id: int) -> str:
    """Return the name of the channel group that a club's open pages listen to."""
    return f"club.{club_id}"


@contextmanager
def lock_club(club: Club) -> Iterator[None]:
    """Run the block in one transaction under the club's lock, with `club` reloaded, and then broadcast the change.

    Never enter it while holding a live table's lock. One lock covers the whole club because players span competitions.
    The lock is `FOR NO KEY UPDATE`, so a live table can still insert its result while the club is locked.
    """
    with transaction.atomic():
        club.refresh_from_db(from_queryset=Club.objects.select_for_update(no_key=True))
        yield
        broadcast_change(club.pk)


def lock_club_row(club_id: int) -> None:
    """Take the club's lock until the caller's transaction ends, without broadcasting a change."""
    Club.objects.select_for_update(no_key=True).values("pk").get(pk=club_id)


def broadcast_change(club_id: int) -> None:
    Club.objects.filter(pk=club_id).update(revision=F("revision") + 1)
    broadcast(club_group(club_id), {"type": "club.changed"})
