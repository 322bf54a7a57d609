"""Who is on a socket, and how it is closed when they no longer are.

A socket outlives the request that opened it, so it keeps the grounds on which it was let in: an account, a guest's
session, a private link, the sight of a club. Whatever takes one away calls `recheck_sockets`, and each socket
that stands on it
looks at the database again. That push may be lost, so a socket also looks at each heartbeat, and before it handles
anything at all once its last look is stale. A client that sends its heartbeats therefore costs no query a move.
"""

import math
import time
from collections.abc import Mapping

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, parse_cookie

from core.after_commit import broadcast
from core.errors import Refusal
from tournaments.models import ApiToken, Club, Player, User

#: A little longer than the time between two heartbeats.
TRUST_SECONDS = 20
#: What someone is told on losing each kind of ground. The first that applies is the cause of the others.
_REASONS = {
    "user": "Your sign-in ended: you signed out, or the password was changed.",
    "player": "Your private link no longer opens that page. Ask an organiser for a new one.",
    "club": "That page belongs to a private club, and you are not a member.",
    "guest": "You have signed in or out on another page.",
}


class AccessRevoked(Refusal):
    """Its credentials no longer hold. A page loads itself again, and so shows what is left to its viewer."""

    status = 401


class SocketAccess:
    """The grounds that one socket stands on, and when they were last found to hold."""

    def __init__(self) -> None:
        self._grounds: frozenset[str] = frozenset()
        self._good_until = math.inf

    @property
    def is_stale(self) -> bool:
        return time.monotonic() > self._good_until

    def renew(self, grounds: frozenset[str]) -> frozenset[str]:
        """Gives the grounds that are new, each of which is a group to join. To lose any is to be dismissed."""
        if not self._grounds <= grounds:
            raise self.dismissal(grounds)
        gained, self._grounds = grounds - self._grounds, grounds
        self._good_until = time.monotonic() + TRUST_SECONDS
        return gained

    def dismissal(self, kept: frozenset[str]) -> AccessRevoked:
        lost = {ground.split(".")[1] for ground in self._grounds - kept}
        return AccessRevoked(next((why for kind, why in _REASONS.items() if kind in lost), "That is no longer there."))


def grants_for(*holders: User | Player | Club | str | None) -> frozenset[str]:
    """A player stands for their private link, and text for a guest's key."""
    return frozenset(
        f"ground.guest.{holder}" if isinstance(holder, str) else f"ground.{holder._meta.model_name}.{holder.pk}"
        for holder in holders
        if holder
    )


def recheck_sockets(*holders: User | Player | Club | None) -> None:
    """Once the transaction commits, every web process checks the sockets that stand on these."""
    for group in grants_for(*holders):
        broadcast(group, {"type": "credentials.changed"})


def authenticate(headers: Mapping[str, str]) -> tuple[User | None, SessionBase | None]:
    """A token's owner, or a browser's user and session. Cookies count only when a browser vouches for the origin."""
    scheme, _, token = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        if owner := ApiToken.owner_of(token):
            return owner, None
        raise AccessRevoked("That token is not valid, or has been revoked.")
    if "origin" not in headers:
        return None, None
    key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
    request = HttpRequest()
    request.session = SessionStore(key)
    user = auth.get_user(request)
    return user if isinstance(user, User) else None, request.session
