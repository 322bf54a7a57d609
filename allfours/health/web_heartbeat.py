"""A web process's heartbeat, which the process writes to the database only while live play is working.

`tournaments.uptime.outages` treats a gap in the heartbeats as an outage, and extends deadlines to allow for it.
"""

import asyncio
import logging
import time
import uuid
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from django.db import connection

from allfours.health import worker_heartbeats
from core import service_errors
from core.sockets import layers
from core.sockets.threads import run_in_thread
from tournaments.uptime import outages

logger = logging.getLogger(__name__)

#: Live play needs these workers and this sweep to open tables, deal hands and enforce clocks.
_REQUIRED_HEARTBEATS = (worker_heartbeats.worker_name("bots"), worker_heartbeats.worker_name("results"), "games.sweep")
_started_at = time.monotonic()


async def lifespan(scope: Any, receive: Callable[[], Awaitable[Any]], send: Callable[[Any], Awaitable[None]]) -> None:
    """Run the heartbeat from the ASGI server's start-up until its shutdown."""
    await receive()
    heartbeat = asyncio.create_task(_beat_forever())
    await send({"type": "lifespan.startup.complete"})
    await receive()
    heartbeat.cancel()
    await send({"type": "lifespan.shutdown.complete"})


async def _beat_forever() -> None:
    """Write heartbeats from the sockets' own event loop and threads, so that whatever stalls sockets stops this too."""
    process, troubled, last = uuid.uuid4().hex, False, time.monotonic()
    while True:
        began, written = time.monotonic(), False
        try:
            with service_errors.suppress_service_errors(), suppress(TimeoutError):
                await _check_channel_layer(process)
                written = await run_in_thread(_write, process, troubled or service_errors.has_any_failed_since(last))
        except Exception:
            logger.exception("The web process could not write its heartbeat.")
        troubled, last = not written, began
        await asyncio.sleep(outages.HEARTBEAT_SECONDS)


async def _check_channel_layer(process: str) -> None:
    """Broadcast a message to this process, and raise `TimeoutError` if it does not arrive."""
    layer, group = layers.get_layer(), f"pulse.{process}"
    with layer.channel() as channel:
        await layer.group_add(group, channel)
        await layer.group_send(group, {"type": "pulse"})
        async with asyncio.timeout(outages.HEARTBEAT_TIMEOUT.total_seconds()):
            await layer.receive(channel)


def _write(process: str, after_trouble: bool) -> bool:
    if after_trouble and (pool := getattr(connection, "pool", None)) and not pool.closed:
        # The pool finds its dead connections one at a time, and waits longer after each.
        pool.check()
    if missing := worker_heartbeats.find_missing(_REQUIRED_HEARTBEATS):
        if time.monotonic() - _started_at > worker_heartbeats.SWEEP_TIMEOUT_SECONDS:
            logger.warning("Clocks are held, with no sign of life from %s.", ", ".join(missing))
        return False
    outages.record_heartbeat(process, after_trouble)
    return True
