"""Lets a host feature, hide or suspend an account, and make a one-time link into one."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from core.errors import Conflict
from core.stale_pages import fingerprint, require_unchanged
from tournaments.accounts import hosts, reset_links
from tournaments.accounts.socket_access import recheck_sockets
from tournaments.clubs import notify
from tournaments.models import Notice, User
from tournaments.models.hosting import HostAction

Kind = HostAction.Kind


def status_fingerprint(user: User) -> str:
    return fingerprint(user.listing, user.is_active, user.is_host, user.reset_nonce)


def set_listing(host: User, user: User, listing: str, seen: str | None = None) -> None:
    with _lock_as_host(host, user, seen):
        if listing != user.listing:
            user.listing = listing
            user.save(update_fields=["listing"])
            hosts.record_action(host, listing, user)
            recheck_sockets(user)


def set_suspended(host: User, user: User, suspended: bool, reason: str = "", seen: str | None = None) -> None:
    """Suspend an account, or lift its suspension. Its sign-ins, tokens and private links work again afterwards."""
    with _lock_as_host(host, user, seen):
        if user.is_host:
            raise Conflict(f"{user} is a host, and a host cannot be suspended. End that first.")
        if suspended == user.is_active:
            user.is_active, user.reset_nonce = not suspended, ""
            user.save(update_fields=["is_active", "reset_nonce"])
            hosts.record_action(host, Kind.SUSPENDED if suspended else Kind.REINSTATED, user, reason * suspended)
            recheck_sockets(user, *user.players.all())


def set_host(host: User, user: User, is_host: bool, seen: str | None = None) -> None:
    with _lock_as_host(host, user, seen):
        (hosts.appoint if is_host else hosts.dismiss)(host, user)


def make_link(host: User, user: User, seen: str | None = None) -> str:
    """Return the path of a link with which its holder can choose the account's password. The account is told."""
    with _lock_as_host(host, user, seen):
        if not user.is_active:
            raise Conflict(f"{user} is suspended. Lift the suspension first.")
        path, action = reset_links.make_link(user), hosts.record_action(host, Kind.LINK_MADE, user)
        text = "The site’s host has made a link that resets your password. If you did not ask for one, tell them"
        key, contact = f"host-link:{action.pk}", reverse("hosting:contact")
        notify.send([notify.NewNotice(user, None, Notice.Kind.ACCESS, key, text, contact)])
    return path


def withdraw_link(host: User, user: User, seen: str | None = None) -> None:
    with _lock_as_host(host, user, seen):
        reset_links.end_links(user)
        hosts.record_action(host, Kind.LINK_WITHDRAWN, user)


def open_link(user: User) -> HostAction | None:
    """Return the log's line for a host's link that has not been used, withdrawn or outlived."""
    since = max(timezone.now() - reset_links.link_life(), user.last_login or user.date_joined)
    latest = user.host_actions.filter(kind__in=[Kind.LINK_MADE, Kind.LINK_WITHDRAWN], at__gte=since).first()
    return latest if latest and latest.kind == Kind.LINK_MADE and user.reset_nonce else None


@contextmanager
def _lock_as_host(host: User, user: User, seen: str | None) -> Iterator[None]:
    with transaction.atomic():
        hosts.lock_hosts(user)
        hosts.require_host(host)
        require_unchanged(seen, status_fingerprint(user), f"The account of {user}")
        yield
