"""The base of every socket: who is on it, where its queries run, and how it refuses."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Any, ParamSpec, TypeVar

from asgiref.sync import sync_to_async
from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.base import SessionBase
from django.db import close_old_connections
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host

from tournaments.errors import Missing, Refusal
from tournaments.models import ApiToken, User
from tournaments.realtime.allowance import Allowance

P = ParamSpec("P")
T = TypeVar("T")

# Channels would run every socket's queries on one thread, where a slow one holds up all the tables.
_database_threads = ThreadPoolExecutor(8, thread_name_prefix="socket-database")


async def in_database(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    def call() -> T:
        try:
            return function(*args, **kwargs)
        finally:
            close_old_connections()

    return await sync_to_async(call, thread_sensitive=False, executor=_database_threads)()


class Socket(AsyncWebsocketConsumer):
    """Subclasses fill in `opened` and `heard`. A `Refusal` from either reaches the client with its reason."""

    user: User | None = None
    #: A browser's, once `identify` has run.
    session: SessionBase | None = None

    async def opened(self) -> None:
        raise Missing("There is no such socket.")

    async def heard(self, text: str) -> None:
        """Handle one message from the client."""

    async def dispatch(self, message: Any) -> None:
        # The inherited method waits on Channels' shared database thread before every message.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self.groups, self.refused = [], False
        self.headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in self.scope["headers"]}
        if not self._origin_is_ours():
            await self.close()
            return
        address, credentials = (self.scope.get("client") or [""])[0], map(self.headers.get, ("cookie", "authorization"))
        self.allowance = Allowance((address, self.scope["path"], *credentials))
        await self.accept()
        await asyncio.sleep(self.allowance.seconds_to_rest)
        try:
            self.user = await in_database(self.identify)
            await self.opened()
        except Refusal as refusal:
            await self.turn_away(refusal.message, refusal.status)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.refused:
            return
        if not self.allowance.spend():
            await self.turn_away("Too many messages. Wait a few seconds, then connect again.", 429)
            return
        try:
            await self.heard(text_data or "")
        except Missing as refusal:
            await self.turn_away(refusal.message, refusal.status)
        except Refusal as refusal:
            await self.send_json({"type": "refused", "reason": refusal.message})

    async def turn_away(self, reason: str, status: int) -> None:
        """Close with a code that tells the client whether to try again."""
        await self.send_json({"type": "refused", "reason": reason})
        self.refused = True
        await self.close(4000 + status)

    async def join(self, group: str) -> None:
        self.groups.append(group)
        await self.channel_layer.group_add(group, self.channel_name)

    async def send_json(self, content: dict[str, Any]) -> None:
        if not self.refused:
            await self.send(json.dumps(content, separators=(",", ":")))

    def identify(self) -> User | None:
        """A token's owner, or a browser's signed-in user. Cookies count only when a browser vouches for the origin."""
        scheme, _, token = self.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return ApiToken.owner_of(token)
        if "origin" not in self.headers:
            return None
        key = parse_cookie(self.headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
        request = HttpRequest()
        request.session = self.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
        user = get_user(request)
        return user if isinstance(user, User) else None

    def _origin_is_ours(self) -> bool:
        """The exact origin, port included: another program on this host is not this site."""
        host, origin = self.headers.get("host", ""), self.headers.get("origin")
        own = f"{'https' if self.scope.get('scheme') == 'wss' else 'http'}://{host}"
        known_host = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        return known_host and origin in (None, own, *settings.CSRF_TRUSTED_ORIGINS)
