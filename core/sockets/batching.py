"""Groups the work that many sockets ask for at about the same time, so that it shares one trip to the database."""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from core.sockets.threads import DatabasePool

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """Calls `process` in a pool with a list of items, one list at a time. It must return one result for each item.

    Batches start at least `interval` seconds apart. A lone item is processed at once, and batches grow with the load.
    """

    def __init__(self, process: Callable[[list[Item]], Sequence[Result]], pool: DatabasePool, interval: float) -> None:
        self._process, self._pool, self._interval = process, pool, interval
        self._waiting: list[tuple[Item, asyncio.Future[Result]]] = []
        self._task: asyncio.Task[None] | None = None
        self._next_start = 0.0

    def submit(self, item: Item) -> asyncio.Future[Result]:
        """Add an item to the next batch. The future gets the item's result, or the error that failed its batch."""
        loop = asyncio.get_running_loop()
        if self._task is None or self._task.done() or self._task.get_loop() is not loop:
            self._waiting = []
            self._task = loop.create_task(self._run_batches(self._waiting))
        self._waiting.append((item, future := loop.create_future()))
        return future

    async def _run_batches(self, waiting: list[tuple[Item, asyncio.Future[Result]]]) -> None:
        while waiting:
            if (delay := self._next_start - time.monotonic()) > 0:
                await asyncio.sleep(delay)
            self._next_start = time.monotonic() + self._interval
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
