"""Groups the work that many sockets ask for at about the same time, so that it shares one trip to the database."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from core.sockets.threads import DatabasePool

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """Calls `process` in a pool with a list of items, one list at a time. It must return one result for each item.

    A lone item is processed at once. One that comes within `interval` seconds of the last batch waits that long for
    others to join it, or until there are `enough` of them.
    """

    def __init__(
        self,
        process: Callable[[list[Item]], Sequence[Result]],
        pool: DatabasePool,
        interval: float,
        enough: int | None = None,
    ) -> None:
        self._process, self._pool, self._interval, self._enough = process, pool, interval, enough
        self._waiting: list[tuple[Item, asyncio.Future[Result]]] = []
        self._task: asyncio.Task[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._last_start = -math.inf

    def submit(self, item: Item) -> asyncio.Future[Result]:
        """Add an item to the next batch. The future gets the item's result, or the error that failed its batch."""
        loop = asyncio.get_running_loop()
        if self._task is None or self._task.done() or self._task.get_loop() is not loop:
            self._waiting, self._due = [], asyncio.Event()
            self._task = loop.create_task(self._run_batches(self._waiting, self._due))
        self._waiting.append((item, future := loop.create_future()))
        if len(self._waiting) == 1 and time.monotonic() - self._last_start < self._interval:
            self._timer = loop.call_later(self._interval, self._due.set)
        elif len(self._waiting) in (1, self._enough):
            self._due.set()
        return future

    async def _run_batches(self, waiting: list[tuple[Item, asyncio.Future[Result]]], due: asyncio.Event) -> None:
        while waiting:
            await due.wait()
            due.clear()
            # If nothing came to join an item that waited, the next item does not wait.
            self._last_start = -math.inf if self._timer and len(waiting) == 1 else time.monotonic()
            if self._timer:
                self._timer.cancel()
                self._timer = None
            items, futures = zip(*waiting, strict=True)
            waiting.clear()
            try:
                results = await self._pool.run(self._process, list(items))
                for future, result in zip(futures, results, strict=True):
                    if not future.done():
                        future.set_result(result)
            except Exception as error:
                for future in futures:
                    if not future.done():
                        future.set_exception(error)
