"""Broadcasts and tasks, sent only once the transaction has committed.

Either may be lost. That is logged and never fails the caller: pages ask again on their heartbeat,
and the sweep finds work that no task came for.
"""

import asyncio
import atexit
import logging
import os
import threading
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import Any

from celery import current_app
from channels.layers import get_channel_layer
from django.db import transaction

from tournaments.realtime import reach
from tournaments.realtime.layer import InProcessLayer

logger = logging.getLogger(__name__)


def queue(task: str, *arguments: object, countdown: float = 0) -> None:
    """Tasks go by name, because each imports the logic that queues it."""

    def send() -> None:
        if not reach.redis_is_resting():
            with reach.despite_absence():
                current_app.send_task(task, arguments, countdown=countdown or None, ignore_result=True)

    transaction.on_commit(send, robust=True)


def publish(group: str, message: dict[str, Any]) -> None:
    def send() -> None:
        layer = get_channel_layer()
        loop = layer.loop if isinstance(layer, InProcessLayer) else _publisher_loop(os.getpid())
        if layer and loop and loop.is_running():
            asyncio.run_coroutine_threadsafe(layer.group_send(group, message), loop).add_done_callback(_log_failure)

    transaction.on_commit(send, robust=True)


@cache
def _publisher_loop(process_id: int) -> asyncio.AbstractEventLoop:
    """One loop a process, so that its Redis connection is kept. A forked worker must not use its parent's."""
    loop, running = asyncio.new_event_loop(), threading.Event()
    loop.call_soon(running.set)
    threading.Thread(target=loop.run_forever, name="publisher", daemon=True).start()
    running.wait()
    atexit.register(_finish_sending, loop, process_id)
    return loop


def _finish_sending(loop: asyncio.AbstractEventLoop, process_id: int) -> None:
    """A command would otherwise end before its last broadcast had left."""

    async def others() -> None:
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)

    if process_id == os.getpid():
        with suppress(TimeoutError):
            asyncio.run_coroutine_threadsafe(others(), loop).result(timeout=2)


def _log_failure(sending: Future[None]) -> None:
    if not sending.cancelled() and (error := sending.exception()) and not reach.report(error):
        logger.warning("A broadcast was lost: %s", error)
