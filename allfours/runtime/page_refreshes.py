"""Serves the crowd of open pages that all fetch themselves again when their club changes.

Django gives every request a thread and a database connection, so 200 phones at once would starve the live tables. Here
one page is rendered at a time, and visitors who are not signed in share a page that is rendered once for each change.
"""

import asyncio
import hashlib
import time
from typing import Any, NamedTuple

from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from django.http import parse_cookie

from core import service_errors
from core.sockets import threads
from core.sockets.batching import Batcher
from tournaments.clubs.views.rendering import REVISION_HEADER
from tournaments.models import Club

#: `static/core/live_page.js` sends this header with a refresh that nobody is waiting for.
REFRESH_HEADER = b"x-background-refresh"


class SharedPage(NamedTuple):
    #: The ASGI messages of the response.
    messages: list[Any]
    club_id: int
    revision: int
    #: The `time.monotonic()` reading from just before the page was rendered.
    begun_at: float


def _read_revisions(club_ids: list[int]) -> list[int | None]:
    revisions = dict(Club.objects.filter(pk__in=set(club_ids)).order_by().values_list("pk", "revision"))
    return list(map(revisions.get, club_ids))


class PageRefreshMiddleware:
    def __init__(self, app: Any) -> None:
        self.app, self._turn = app, asyncio.Lock()
        #: The event of each visitors' page that is being rendered, by key. It is set when the rendering ends.
        self._rendering: dict[str, asyncio.Event] = {}
        self._revisions = Batcher(_read_revisions, threads.GENERAL, interval=0.05)
        # The time-out is short because a page also shows things that change by themselves, such as a closing time.
        self._pages = LocMemCache(f"refreshes-{id(self)}", {"TIMEOUT": 10, "OPTIONS": {"MAX_ENTRIES": 50}})

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["method"] != "GET" or REFRESH_HEADER not in dict(scope["headers"]):
            await self.app(scope, receive, send)
            return
        key = _visitor_key(scope)
        messages = await (self._get_shared(key, scope, receive) if key else self._render(scope, receive))
        # The response is sent after its turn has ended, so that a slow phone holds nobody up.
        for message in messages:
            await send(message)

    async def _get_shared(self, key: str, scope: Any, receive: Any) -> list[Any]:
        """Return a visitors' page that is current, rendering it unless another request is already doing so."""
        arrived_at = time.monotonic()
        while True:
            page: SharedPage | None = self._pages.get(key)
            with service_errors.suppress_service_errors():
                if page and (page.begun_at > arrived_at or await self._revisions.submit(page.club_id) == page.revision):
                    return page.messages
            if key not in self._rendering:
                break
            await self._rendering[key].wait()
        self._rendering[key], begun_at = asyncio.Event(), time.monotonic()
        try:
            messages = await self._render(scope, receive)
            if revision := _shareable_revision(messages):
                self._pages.set(key, SharedPage(messages, *revision, begun_at))
            return messages
        finally:
            self._rendering.pop(key).set()

    async def _render(self, scope: Any, receive: Any) -> list[Any]:
        messages = []

        async def collect(message: Any) -> None:
            messages.append(message)

        async with self._turn:
            await self.app(scope, receive, collect)
        return messages


def _visitor_key(scope: Any) -> str | None:
    """Return the key of the page that a request asks for, or None if the request says anything of who sent it."""
    headers = scope["headers"]
    cookies = {
        name for header, value in headers if header == b"cookie" for name in parse_cookie(value.decode("latin-1"))
    }
    if cookies - {settings.CSRF_COOKIE_NAME} or b"authorization" in dict(headers):
        return None
    # htmx's headers ask for a part of a page.
    variant = [(name, value) for name, value in headers if name == b"host" or name.startswith(b"hx-")]
    return hashlib.sha256(repr((scope["scheme"], variant, scope["path"], scope["query_string"])).encode()).hexdigest()


def _shareable_revision(messages: list[Any]) -> tuple[int, int] | None:
    """Return the club and the revision that a whole response shows, unless it must not be given to anyone else."""
    if len(messages) < 2 or messages[0]["status"] != 200 or messages[-1].get("more_body"):
        return None
    headers = {name.decode().lower(): value for name, value in messages[0]["headers"]}
    # A page that has a form sets the CSRF cookie.
    if "set-cookie" in headers or REVISION_HEADER.lower() not in headers:
        return None
    club_id, revision = map(int, headers[REVISION_HEADER.lower()].split())
    return club_id, revision
