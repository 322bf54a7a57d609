"""Finds out who is on a socket, and whether they may stay.

A socket outlives the request that opened it, so it keeps its grants: the account, guest identity, private link and
clubs that let it in. Each grant is also a channel group. Code that takes a grant away calls `recheck_sockets`, and the
sockets in that group check their access again. That broadcast can be lost, so a socket is also checked at each
heartbeat, and before it handles any message once `TRUST_SECONDS` have passed since its last check.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.http import HttpRequest, parse_cookie
from django.utils import timezone

from core.after_commit import broadcast
from core.sockets.consumers import AccessRevoked
from tournaments.models import ApiToken, Club, Membership, Player, User
from tournaments.models.hosting import club_is_open, link_is_usable

#: This is a little longer than the time between two heartbeats.
TRUST_SECONDS = 20
#: What to say when each kind of grant is lost. Losing an earlier kind can cause the loss of a later one.
_REASONS = {
    "user": "Your sign-in ended: you signed out, the password was changed, or the account was closed.",
    "player": "Your private link no longer opens that page. Ask an organiser for a new one.",
    "club": "That page’s club is private and you are not a member, or it has closed.",
    "guest": "You have signed in or out on another page.",
}


def grants_for(*holders: User | Player | Club | str | None) -> frozenset[str]:
    """Return the names of some grants. A `Player` stands for their private link, and a string for a guest's key."""
    return frozenset(
        f"grant.guest.{holder}" if isinstance(holder, str) else f"grant.{holder._meta.model_name}.{holder.pk}"
        for holder in holders
        if holder
    )


def revocation(lost_grants: frozenset[str]) -> AccessRevoked:
    kinds = {grant.split(".")[1] for grant in lost_grants}
    return AccessRevoked(next((why for kind, why in _REASONS.items() if kind in kinds), "That page no longer exists."))


def recheck_sockets(*holders: User | Player | Club | None) -> None:
    """After the commit, have every socket that was let in by these accounts, links or clubs check its access."""
    for group in grants_for(*holders):
        broadcast(group, {"type": "access.changed"})


def authenticate(headers: Mapping[str, str]) -> tuple[User | None, SessionBase | None]:
    """Return a token's owner, or a browser's user and session. Cookies count only if an origin was sent with them."""
    if (token := _bearer_token(headers)) is not None:
        if owner := ApiToken.owner_of(token):
            return owner, None
        raise AccessRevoked("That token is not valid, or has been revoked.")
    if "origin" not in headers:
        return None, None
    request = HttpRequest()
    request.session = SessionStore(parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME))
    user = auth.get_user(request)
    return user if isinstance(user, User) else None, request.session


class AccessBasis(NamedTuple):
    """What a socket's last full check of access was based on."""

    headers: Mapping[str, str]
    user: User | None
    session: SessionBase | None
    linked: Player | None
    #: The club that the socket may see because it is public or because `user` is a member.
    club_id: int | None


def are_unchanged(bases: Sequence[AccessBasis]) -> list[bool]:
    """Return for each basis whether its rows are as the full check found them, using at most six queries in all.

    This grants nothing and refuses nothing. It only spares a socket the full check while nothing has changed.
    """
    digests = [ApiToken.digest_of(token) if (token := _bearer_token(basis.headers)) else None for basis in bases]
    session_keys = [basis.session.session_key if basis.session else None for basis in bases]
    user_ids = [basis.user.pk if basis.user else None for basis in bases]
    club_ids = [basis.club_id for basis in bases]
    link_ids = [basis.linked.pk if basis.linked else None for basis in bases]

    tokens = _read_column(ApiToken.objects.all(), "digest", digests, "user")
    sessions = _read_column(Session.objects.filter(expire_date__gt=timezone.now()), "pk", session_keys, "session_data")
    passwords = _read_column(User.objects.filter(is_active=True), "pk", user_ids, "password")
    link_holders = Player.objects.filter(link_is_usable(), anonymous=False, bot="")
    link_versions = _read_column(link_holders, "pk", link_ids, "private_link_version")
    is_public = _read_column(Club.objects.filter(club_is_open()), "pk", club_ids, "is_public")
    private = [club_id for club_id, public in is_public.items() if not public]
    members = Membership.objects.filter(club__in=private, user__in=filter(None, user_ids)) if private else None
    memberships = set() if members is None else set(members.values_list("club", "user"))

    def is_unchanged(basis: AccessBasis, digest: str | None, key: str | None, user_id: int | None) -> bool:
        _, user, session, linked, club_id = basis
        return (
            (not digest or tokens.get(digest) == user_id)
            and (not (session and key) or (key in sessions and _decode_session(sessions[key]) == dict(session.items())))
            and (not user or passwords.get(user.pk) == user.password)
            and (not linked or link_versions.get(linked.pk) == linked.private_link_version)
            and (not club_id or is_public.get(club_id) or (club_id, user_id) in memberships)
        )

    return list(map(is_unchanged, bases, digests, session_keys, user_ids))


@lru_cache(maxsize=4096)
def _decode_session(data: str) -> dict[str, Any]:
    """Return a stored session's contents. Checking its signature again would be half of what a heartbeat costs."""
    return SessionStore().decode(data)


def _read_column(rows: QuerySet[Any], key: str, wanted: Sequence[object], column: str) -> dict[Any, Any]:
    """Return one column of the rows whose `key` is wanted, by key. No query is made if none is wanted."""
    keys = set(filter(None, wanted))
    return dict(rows.filter(**{f"{key}__in": keys}).order_by().values_list(key, column)) if keys else {}


def _bearer_token(headers: Mapping[str, str]) -> str | None:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else None
