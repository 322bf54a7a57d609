"""A ceiling on a request's body. Django writes all of one to disk before it looks at who sent it, or at its size."""

import json
from typing import Any

from tournaments.spreadsheets.reading.limits import MAX_BYTES, MEGABYTE

#: Room for the largest spreadsheet, and for the form to explain one that is a little too large.
MAX_BODY = MAX_BYTES + 5 * MEGABYTE


class BodyLimitMiddleware:
    def __init__(self, app: Any, most: int = MAX_BODY) -> None:
        self.app, self.most = app, most

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        size = 0

        async def receive_within_limit() -> Any:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size <= self.most:
                return message
            await self.refuse(scope, send)
            return {"type": "http.disconnect"}

        # A body that is sent in chunks declares no length.
        if int(dict(scope["headers"]).get(b"content-length", 0)) > self.most:
            await self.refuse(scope, send)
        else:
            await self.app(scope, receive_within_limit, send)

    async def refuse(self, scope: Any, send: Any) -> None:
        text, kind = f"That is too large. The limit for a file is {MAX_BYTES // MEGABYTE} MB.", b"text/plain"
        if scope["path"].startswith("/api/"):
            text, kind = json.dumps({"detail": "The request's body is too large."}), b"application/json"
        await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", kind)]})
        await send({"type": "http.response.body", "body": text.encode()})
