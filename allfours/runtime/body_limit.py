"""Limits the size of a request's body. Django would otherwise write any body to disk before checking who sent it."""

import json
from typing import Any

from tournaments.spreadsheets.reading.limits import MAX_BYTES, MEGABYTE

#: This leaves a margin above the largest spreadsheet, so that the upload form can explain a file that is a little too
#: large.
MAX_BODY = MAX_BYTES + 5 * MEGABYTE


class BodyLimitMiddleware:
    def __init__(self, app: Any, limit: int = MAX_BODY) -> None:
        self.app, self.limit = app, limit

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        size = 0

        async def receive_within_limit() -> Any:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size <= self.limit:
                return message
            await self.refuse(scope, send)
            return {"type": "http.disconnect"}

        # A body that is sent in chunks declares no length.
        if int(dict(scope["headers"]).get(b"content-length", 0)) > self.limit:
            await self.refuse(scope, send)
        else:
            await self.app(scope, receive_within_limit, send)

    async def refuse(self, scope: Any, send: Any) -> None:
        text, kind = f"That is too large. The limit for a file is {MAX_BYTES // MEGABYTE} MB.", b"text/plain"
        if scope["path"].startswith("/api/"):
            text, kind = json.dumps({"detail": "The request's body is too large."}), b"application/json"
        await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", kind)]})
        await send({"type": "http.response.body", "body": text.encode()})
