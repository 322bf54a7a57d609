"""The base of every WebSocket consumer: it checks the origin, limits messages, and reports refusals."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest
from pydantic_core import to_json

from core import rate_limits, service_errors
from core.errors import NotFound, Refusal
from core.sockets import layers
from core.sockets.token_bucket import REFILL_SECONDS, TokenBucket

#: The WebSocket close code that asks a client to connect again in a moment.
TRY_AGAIN_LATER = 1013
#: Only this many sockets are opened at a time. The rest of a crowd waits, and costs nothing if it gives up.
OPENING_AT_ONCE = 48
_opening = asyncio.Semaphore(OPENING_AT_ONCE)
#: A socket keeps only the headers that decide who may use it.
_KEPT_HEADERS = {name.encode(): name for name in ("host", "origin", "cookie", "authorization")}


class AccessRevoked(Refusal):
    """A socket's credentials are no longer valid. Its page reloads, to show what its viewer may still see."""

    status = 401


class BaseConsumer(AsyncWebsocketConsumer):
    """Subclasses implement `on_open` and `on_message`. A `Refusal` that either raises is sent to the client."""

    channel_layer: layers.InProcessLayer
    base_send: Callable[[Any], Awaitable[None]]
    #: Once this is set, nothing more is handled or sent.
    refused = False
    client_gone = False

    async def on_open(self) -> None:
        """Check access, join groups and send the first messages."""
        raise NotFound("There is no such socket.")

    async def on_message(self, text: str) -> None:
        """Handle one message from the client."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        async def send_unless_closed(message: Any) -> None:
            try:
                await send(message)
            except (RuntimeError, OSError):
                # The connection has closed. A disconnect message follows, and its handler cleans up.
                self.client_gone = True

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
        handling = asyncio.Lock()

        async def listen(source: Callable[[], Awaitable[Any]]) -> None:
            while True:
                message = await source()
                await handling.acquire()
                await self.dispatch(message)
                handling.release()  # After an error the lock stays held, so that nothing more is handled.

        listeners = [asyncio.create_task(listen(source)) for source in sources]
        try:
            ended, _ = await asyncio.wait(listeners, return_when=asyncio.FIRST_COMPLETED)
            ended.pop().result()
        finally:
            for listener in listeners:
                listener.cancel()

    async def dispatch(self, message: Any) -> None:
        """Call a message's handler, without the wait for Channels' shared database thread that it would make first."""
        if not self.refused or message["type"] == "websocket.disconnect":
            await getattr(self, message["type"].replace(".", "_"))(message)

    async def websocket_disconnect(self, message: Any) -> None:
        await self.disconnect(message["code"])
        raise StopConsumer

    async def connect(self) -> None:
        sent = self.scope["headers"]
        self.headers = {_KEPT_HEADERS[name]: value.decode("latin-1") for name, value in sent if name in _KEPT_HEADERS}
        if not self._is_same_origin():
            await self.close()
            return
        self.network = rate_limits.network_key((self.scope.get("client") or [""])[0])
        credentials = self.headers.get("cookie"), self.headers.get("authorization")
        self.bucket = TokenBucket((self.network, self.scope["path"], *credentials))
        if blocked := self.bucket.seconds_blocked:
            await self.accept()
            await asyncio.sleep(blocked)
        async with _opening:
            if not blocked:
                await self.accept()
            if self.client_gone:  # The client gave up while it waited.
                self.refused = True
                return
            try:
                await self.on_open()
            except Refusal as refusal:
                await self.refuse_and_close(refusal)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self.bucket.spend():
            reason = "Too many messages. Wait a few seconds, then connect again."
            await self.refuse_and_close(rate_limits.rate_limit_refusal(reason, REFILL_SECONDS))
            return
        try:
            await self.on_message(text_data or "")
        except (AccessRevoked, NotFound) as refusal:
            await self.refuse_and_close(refusal)
        except Refusal as refusal:
            await self.send_json({"type": "refused", "reason": refusal.message})

    async def refuse_and_close(self, refusal: Refusal) -> None:
        """Send a refusal's reason, and close with a code that tells the client whether to try again."""
        await self.send_json({"type": "refused", "reason": refusal.message, **refusal.extra})
        self.refused = True
        await self.close(4000 + refusal.status)

    async def join(self, group: str) -> None:
        await self.channel_layer.group_add(group, self.channel_name)

    async def send_json(self, content: dict[str, Any]) -> None:
        if not self.refused:
            await self.send_text(to_json(content).decode())

    def send_text(self, text: str) -> Awaitable[None]:
        return self.base_send({"type": "websocket.send", "text": text})

    def _is_same_origin(self) -> bool:
        """Return whether any origin that was sent is the site's own. Another port on this host is another site."""
        host, origin = self.headers.get("host", ""), self.headers.get("origin")
        own = f"{'https' if self.scope.get('scheme') == 'wss' else 'http'}://{host}"
        return _is_allowed_host(host) and origin in (None, own, *settings.CSRF_TRUSTED_ORIGINS)


def _is_allowed_host(host: str) -> bool:
    """Return whether Django would serve a page to a request with this Host header."""
    request = HttpRequest()
    request.META["HTTP_HOST"] = host
    try:
        return bool(request.get_host())
    except DisallowedHost:
        return False
