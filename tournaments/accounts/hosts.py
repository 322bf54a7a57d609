"""Who the site's hosts are. The first is whoever can read the server's output, and never whoever signs up first."""

from datetime import timedelta

from django.core import signing
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from core.errors import Conflict, NotFound
from tournaments.accounts import reset_links
from tournaments.models import User
from tournaments.models.accounts import Revocation
from tournaments.models.hosting import HostAction

#: The link stays in the server's log, so it expires. Each start prints a new one until the site has a host.
_LINK_LIFE = timedelta(days=7)


def require_host(user: User) -> None:
    if not User.objects.filter(pk=user.pk, is_host=True, is_active=True).exists():
        raise NotFound("There is no such page, or it is only for the site’s host.")


def first_host_path() -> str | None:
    """Return the link that makes someone the site's host, or None if the site has one."""
    return None if _has_host() else reverse("clubs:first-host", args=[_signer().sign("host")])


def check_first_host_link(token: str) -> None:
    if _has_host():
        raise NotFound("This link has been used. A host can make someone else a host too.")
    try:
        _signer().unsign(token, _LINK_LIFE)
    except signing.BadSignature as error:
        raise NotFound("This link is cut short or too old. Start the site again, and it prints a new one.") from error


@transaction.atomic
def become_first_host(user: User, token: str) -> None:
    check_first_host_link(token)
    User.objects.filter(is_host=True, may_found_clubs=False).update(is_host=False)
    appoint(None, user)


@transaction.atomic
def appoint(actor: User | None, user: User) -> None:
    """Make an account a host. The actor is None for someone who has shown that they run the server."""
    lock_hosts(user)
    if actor:
        require_host(actor)
    if not user.is_active:
        raise Conflict(f"{user} is suspended, and so cannot be a host.")
    if not (user.is_host and user.may_found_clubs):
        user.is_host = user.may_found_clubs = True
        user.save(update_fields=["is_host", "may_found_clubs"])
        record_action(actor, HostAction.Kind.APPOINTED, user)


@transaction.atomic
def dismiss(actor: User | None, user: User) -> None:
    lock_hosts(user)
    if actor:
        require_host(actor)
    if not user.is_host:
        return
    if is_last_host(user):
        raise Conflict("A site needs a host. Make someone else a host first.")
    user.is_host = False
    user.save(update_fields=["is_host"])
    end_links_made_by(user)
    record_action(actor, HostAction.Kind.DISMISSED, user)


def is_last_host(user: User) -> bool:
    others = User.objects.filter(is_host=True, may_found_clubs=True).exclude(pk=user.pk)
    return user.is_host and not others.exists()


def end_links_made_by(host: User) -> None:
    """End the one-time links that a host has made, since each would still let them into an account."""
    since = timezone.now() - reset_links.link_life()
    made = HostAction.objects.filter(actor=host, kind=HostAction.Kind.LINK_MADE, at__gt=since)
    User.objects.filter(pk__in=made.values("user")).update(reset_nonce="")


def lock_hosts(user: User) -> None:
    """Lock every host's account, and then lock and reload this one, so that two hosts cannot remove each other."""
    accounts = User.objects.select_for_update(no_key=True)
    list(accounts.filter(is_host=True).order_by("pk").values_list("pk"))
    if not accounts.filter(pk=user.pk).values_list("pk"):
        raise NotFound("That account has been deleted.")
    user.refresh_from_db()


def record_action(actor: User | None, kind: str, user: User, reason: str = "") -> HostAction:
    """Add a line about an account to the hosts' log, and make sure that a restore keeps the account as it now is."""
    Revocation.record(Revocation.Kind.ACCOUNT, user.pk)
    return HostAction.objects.create(actor=actor, kind=kind, user=user, reason=reason)


def _has_host() -> bool:
    """Return whether anyone has been appointed. The demo's host has not, and so lacks `may_found_clubs`."""
    return User.objects.filter(is_host=True, may_found_clubs=True).exists()


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="allfours.first-host", sep=".")
