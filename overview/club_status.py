"""Changes whether a club is listed, suspended or deleted, together with everything that follows from that."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from games.tables import closures
from tournaments.accounts.socket_access import recheck_sockets
from tournaments.clubs import notify
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import require_found
from tournaments.models import Club, Notice, Role, User
from tournaments.models.accounts import Revocation

STATUS_FIELDS = ("is_public", "was_public", "listing", "is_suspended", "purge_at", "reopened_at")


@contextmanager
def changing_status(club: Club) -> Iterator[None]:
    """Lock a club while the block sets its `listing`, `is_suspended` or `purge_at`, and then save the change."""
    require_found(Club.objects.filter(pk=club.pk).first())
    with lock_club(club):
        wants_public, was_visible, was_closed = club.wants_public, club.is_public, club.is_closed
        yield
        club.choose_public(wants_public)
        if was_closed and not club.is_closed:
            club.reopened_at = timezone.now()
        club.save(update_fields=STATUS_FIELDS)
        Revocation.record(Revocation.Kind.CLUB, club.pk)
        if was_visible and not club.is_public:
            Revocation.record(Revocation.Kind.VISITORS, club.pk)
        recheck_sockets(club)
        if was_closed != club.is_closed:
            transaction.on_commit(closures.sync_pauses, robust=True)


def tell_owners(actor: User, club: Club, text: str) -> None:
    """Notify a club's other owners of a change to its status. The caller holds the club's lock."""
    owners = User.objects.filter(memberships__club=club, memberships__role=Role.OWNER).exclude(pk=actor.pk)
    key, path = f"status:{club.pk}:{club.revision}", reverse("overview:home")
    notify.send(notify.NewNotice(owner, club.pk, Notice.Kind.ACCESS, key, text, path) for owner in owners)
