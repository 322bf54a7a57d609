"""The base of every socket: who is on it, and how it refuses."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.sessions.backends.base import SessionBase
from django.http.request import split_domain_port, validate_host

from core import rate_limits, service_errors
from core.errors import Forbidden, NotFound, Refusal
from core.sockets import layers
from core.sockets.threads import run_in_thread
from core.sockets.token_bucket import REFILL_SECONDS, TokenBucket
from tournaments.accounts import socket_access
from tournaments.accounts.socket_access import AccessRevoked, SocketAccess
from tournaments.models import User
from tournaments.models.compiled import Routine

TRY_AGAIN_LATER = 1013

#: A crowd comes in a few at a time, so that the moves of those who are playing do not queue behind all of it.
OPENING_AT_ONCE = 2
_doorway = asyncio.Semaphore(OPENING_AT_ONCE)


class AuthenticatedConsumer(AsyncWebsocketConsumer):
    """Subclasses fill in `grounds`, `opened` and `heard`. A `Refusal` from any reaches the client with its reason."""

    channel_layer: layers.InProcessLayer
    user: User | None = None
    #: A browser's.
    session: SessionBase | None = None
    gone = False

    def __init__(self) -> None:
        super().__init__()
        self.refused, self.admission, self._checking = False, SocketAccess(), Routine()

    def grounds(self) -> frozenset[str]:
        """What lets `user` and `session` be here, from the database. See `credentials`."""
        raise NotFound("There is no such socket.")

    async def opened(self) -> None:
        """Join groups, and send the first messages."""

    async def heard(self, text: str) -> None:
        """Handle one message from the client."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """If the database or Redis is away, close with the code that means "try again later"."""

        async def send_unless_closed(message: Any) -> None:
            try:
                await send(message)
            except (RuntimeError, OSError):
                # The client has gone, or uvicorn closed on it. Word of that follows, and the socket then tidies up.
                self.gone = True

        self.scope, self.base_send, self.channel_layer = scope, send_unless_closed, layers.get_layer()
        with self.channel_layer.channel() as self.channel_name:
            try:
                await self._listen_to(receive, partial(self.channel_layer.receive, self.channel_name))
            except StopConsumer:
                pass
            except Exception as error:
                if not service_errors.log_if_service_error(error):
                    raise
                await self.close(TRY_AGAIN_LATER)

    async def _listen_to(self, *sources: Callable[[], Awaitable[Any]]) -> None:
        """Handle one message at a time until a handler raises. Channels' own loop starts a task for every message."""
        turn = asyncio.Lock()

        async def listen(source: Callable[[], Awaitable[Any]]) -> None:
            while True:
                message = await source()
                await turn.acquire()
                await self.dispatch(message)
                turn.release()  # but not after an error, so that nothing more is handled

        listeners = [asyncio.create_task(listen(source)) for source in sources]
        try:
            ended, _ = await asyncio.wait(listeners, return_when=asyncio.FIRST_COMPLETED)
            ended.pop().result()
        finally:
            for listener in listeners:
                listener.cancel()

    async def dispatch(self, message: Any) -> None:
        closing = message["type"] == "websocket.disconnect"
        if self.admission.is_stale and not (closing or self.refused):
            await self.credentials_changed()
        if closing or not self.refused:
            # The inherited method waits on Channels' shared database thread before every message.
            await getattr(self, get_handler_name(message))(message)

    async def websocket_disconnect(self, message: Any) -> None:
        await self.disconnect(message["code"])
        raise StopConsumer

    async def connect(self) -> None:
        self.headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in self.scope["headers"]}
        if not self._origin_is_ours():
            await self.close()
            return
        network = rate_limits.network_key((self.scope.get("client") or [""])[0])
        self.allowance = TokenBucket((network, self.scope["path"], *map(self.headers.get, ("cookie", "authorization"))))
        if rest := self.allowance.seconds_blocked:
            await self.accept()
            await asyncio.sleep(rest)
        async with _doorway:
            if not rest:
                await self.accept()
            if self.gone:  # tired of waiting
                self.refused = True
                return
            try:
                await self._stand_on(await run_in_thread(self._admit, network))
                await self.opened()
            except Refusal as refusal:
                await self.turn_away(refusal)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.allowance.spend():
            await self.turn_away(
                rate_limits.rate_limit_refusal(
                    "Too many messages. Wait a few seconds, then connect again.", REFILL_SECONDS
                )
            )
            return
        try:
            await self.heard(text_data or "")
        except (AccessRevoked, NotFound) as refusal:
            await self.turn_away(refusal)
        except Refusal as refusal:
            await self.send_json({"type": "refused", "reason": refusal.message})

    async def turn_away(self, refusal: Refusal) -> None:
        """Close with a code that tells the client whether to try again."""
        await self.send_json({"type": "refused", "reason": refusal.message, **refusal.extra})
        self.refused = True
        await self.close(4000 + refusal.status)

    async def join(self, group: str) -> None:
        await self.channel_layer.group_add(group, self.channel_name)

    async def send_json(self, content: dict[str, Any]) -> None:
        if not self.refused:
            await self.send(json.dumps(content, separators=(",", ":")))

    async def check_credentials(self) -> None:
        """Find out afresh who is here. Raises `Dismissed` if they have lost anything that let them in."""

        def look() -> frozenset[str]:
            with self._checking.running():
                self.user, self.session = socket_access.authenticate(self.headers)
                return self.grounds()

        try:
            await self._stand_on(await run_in_thread(look))
        except (Forbidden, NotFound) as refusal:
            raise self.admission.dismissal(socket_access.grants_for(self.user)) from refusal

    async def credentials_changed(self, message: Any = None) -> None:
        try:
            await self.check_credentials()
        except AccessRevoked as refusal:
            await self.turn_away(refusal)

    async def _stand_on(self, grounds: frozenset[str]) -> None:
        for group in self.admission.renew(grounds):
            await self.join(group)

    def _admit(self, network: str) -> frozenset[str]:
        with self._checking.running():
            try:
                self.user, self.session = socket_access.authenticate(self.headers)
            finally:
                if self.user:
                    rate_limits.CONNECTIONS.spend(str(self.user.pk))
                else:
                    rate_limits.ANONYMOUS_CONNECTIONS.spend(network)
            return self.grounds()

    def _origin_is_ours(self) -> bool:
        """The exact origin, port included: another program on this host is not this site."""
        host, origin = self.headers.get("host", ""), self.headers.get("origin")
        own = f"{'https' if self.scope.get('scheme') == 'wss' else 'http'}://{host}"
        known_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        return known_host and origin in (None, own, *settings.CSRF_TRUSTED_ORIGINS)
