"""The club's lock, its audit log, and the word that goes out to open pages after a change."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F

from core.after_commit import broadcast
from tournaments.models import Club


def club_group(club_id: int) -> str:
    return f"club.{club_id}"


@contextmanager
def lock_club(club: Club) -> Iterator[None]:
    """One transaction under the club's lock. Never enter it while holding a table's lock.

    There is one lock a club because players span competitions. It is a no-key lock, so a live
    table can still insert its result while the club is busy.
    """
    with transaction.atomic():
        club.refresh_from_db(from_queryset=Club.objects.select_for_update(no_key=True))
        yield
        broadcast_change(club.pk)


def lock_club_row(club_id: int) -> None:
    """The same lock, until the end of the caller's transaction, for a change that nobody can see yet."""
    Club.objects.select_for_update(no_key=True).values("pk").get(pk=club_id)


def broadcast_change(club_id: int) -> None:
    Club.objects.filter(pk=club_id).update(revision=F("revision") + 1)
    broadcast(club_group(club_id), {"type": "club.changed"})
