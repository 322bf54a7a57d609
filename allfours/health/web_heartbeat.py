"""A web process's pulse, which it writes only while everything that live play needs is working."""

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

#: Without these no table opens, no hand is dealt and no clock is kept.
_NEEDED = (worker_heartbeats.worker_name("bots"), worker_heartbeats.worker_name("results"), "games.sweep")
_started_at = time.monotonic()


async def lifespan(scope: Any, receive: Callable[[], Awaitable[Any]], send: Callable[[Any], Awaitable[None]]) -> None:
    await receive()
    pulsing = asyncio.create_task(_keep_pulsing())
    await send({"type": "lifespan.startup.complete"})
    await receive()
    pulsing.cancel()
    await send({"type": "lifespan.shutdown.complete"})


async def _keep_pulsing() -> None:
    """It runs on the sockets' loop and threads, so whatever stalls them stops it too."""
    process, troubled, last = uuid.uuid4().hex, False, time.monotonic()
    while True:
        began, written = time.monotonic(), False
        try:
            with service_errors.suppress_service_errors(), suppress(TimeoutError):
                await _hear_echo(process)
                written = await run_in_thread(_write, process, troubled or service_errors.has_any_failed_since(last))
        except Exception:
            logger.exception("The pulse failed.")
        troubled, last = not written, began
        await asyncio.sleep(outages.HEARTBEAT_SECONDS)


async def _hear_echo(process: str) -> None:
    """A message from this process to itself, by the way that broadcasts take."""
    way, group = layers.get_layer(), f"pulse.{process}"
    with way.channel() as channel:
        await way.group_add(group, channel)
        await way.group_send(group, {"type": "pulse"})
        async with asyncio.timeout(outages.HEARTBEAT_TIMEOUT.total_seconds()):
            await way.receive(channel)


def _write(process: str, after_trouble: bool) -> bool:
    if after_trouble and (pool := getattr(connection, "pool", None)) and not pool.closed:
        # The pool finds its dead connections one at a time, and waits longer after each.
        pool.check()
    if missing := worker_heartbeats.find_missing(_NEEDED):
        if time.monotonic() - _started_at > worker_heartbeats.SWEEP_TIMEOUT_SECONDS:
            logger.warning("Clocks are held, with no sign of life from %s.", ", ".join(missing))
        return False
    outages.record_heartbeat(process, after_trouble)
    return True
