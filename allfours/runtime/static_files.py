"""Serves the static files."""

from pathlib import Path
from typing import Any

from servestatic import ServeStaticASGI


class StaticFiles(ServeStaticASGI):  # type: ignore[misc]
    """A `ServeStaticASGI` that sends each file in one piece.

    Unless the server offers ASGI's "path send" extension, which uvicorn does not, ServeStatic starts a thread to read
    each file. For files as small as the site's, that costs several times as much as sending them.
    """

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        async def send_whole_file(event: dict[str, Any]) -> None:
            if event["type"] == "http.response.pathsend":
                event = {"type": "http.response.body", "body": Path(event["path"]).read_bytes()}
            await send(event)

        await super().__call__(scope | {"extensions": {"http.response.pathsend": {}}}, receive, send_whole_file)
