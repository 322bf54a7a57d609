"""The base of consumers that know who is connected, and that close when that person loses access."""

import time
from typing import Any

from django.contrib.sessions.backends.base import SessionBase

from core import rate_limits, service_errors
from core.errors import Forbidden, NotFound
from core.sockets import threads
from core.sockets.batching import Batcher
from core.sockets.consumers import AccessRevoked, BaseConsumer
from tournaments.accounts import socket_access
from tournaments.models import User


class AuthenticatedConsumer(BaseConsumer):
    """Subclasses implement `authorize`, and begin their `on_open` by calling this class's."""

    user: User | None = None
    #: Only a browser has a session.
    session: SessionBase | None = None
    _grants: frozenset[str] = frozenset()
    _checked_at: float | None = None

    def authorize(self) -> frozenset[str]:
        """Return the grants that let `user` and `session` use this socket, or raise a refusal. It runs in a thread."""
        raise NotFound("There is no such socket.")

    async def on_open(self) -> None:
        outcome = await _admissions.submit(self)
        if isinstance(outcome, Exception):
            raise outcome
        await self._update_grants(outcome)

    async def dispatch(self, message: Any) -> None:
        is_stale = self._checked_at is not None and time.monotonic() - self._checked_at > socket_access.TRUST_SECONDS
        if is_stale and not self.refused and message["type"] != "websocket.disconnect":
            await self.access_changed()
        await super().dispatch(message)

    async def check_access(self) -> None:
        """Authenticate and authorize again. Raises `AccessRevoked` if the socket has lost any of its grants."""

        def check() -> frozenset[str]:
            self.user, self.session = socket_access.authenticate(self.headers)
            return self.authorize()

        try:
            await self._update_grants(await threads.run_in_thread(check))
        except (Forbidden, NotFound) as refusal:
            raise socket_access.revocation(self._grants - socket_access.grants_for(self.user)) from refusal

    def renew_trust(self, checked_at: float) -> None:
        """Note that the socket's grants were still valid at a `time.monotonic()` reading."""
        self._checked_at = max(checked_at, self._checked_at or checked_at)

    async def access_changed(self, message: Any = None) -> None:
        """Handle the broadcast of `socket_access.recheck_sockets`."""
        try:
            await self.check_access()
        except AccessRevoked as refusal:
            await self.refuse_and_close(refusal)

    async def _update_grants(self, grants: frozenset[str]) -> None:
        if lost := self._grants - grants:
            raise socket_access.revocation(lost)
        gained, self._grants = grants - self._grants, grants
        self.renew_trust(time.monotonic())
        for group in gained:
            await self.join(group)

    @staticmethod
    def _admit_together(consumers: list["AuthenticatedConsumer"]) -> list[frozenset[str] | Exception]:
        """Return each new socket's grants, or the error that keeps that socket out."""
        outcomes: list[frozenset[str] | Exception] = []
        for consumer in consumers:
            try:
                outcomes.append(consumer._admit())
            except Exception as error:
                if service_errors.failed_service(error):
                    raise
                outcomes.append(error)
        return outcomes

    def _admit(self) -> frozenset[str]:
        try:
            self.user, self.session = socket_access.authenticate(self.headers)
        finally:
            if self.user:
                rate_limits.CONNECTIONS.spend(str(self.user.pk))
            else:
                rate_limits.ANONYMOUS_CONNECTIONS.spend(self.network)
        return self.authorize()


#: A crowd is let in by one thread, a batch at a time, which saves a trip to a thread for each socket.
_admissions = Batcher(AuthenticatedConsumer._admit_together, threads.OPENING, interval=0)
