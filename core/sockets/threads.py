"""The thread pools in which consumers wait for the database and for Redis.

Channels' `database_sync_to_async` runs every socket's queries on one thread, where a slow query delays all the tables.
It also opens a new connection for each call, which costs as much as a move.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections

P = ParamSpec("P")
T = TypeVar("T")

#: A connection that has been idle for longer than this is tested before use, since the server may have restarted.
_IDLE_SECONDS = 1


class DatabasePool:
    """A thread pool in which each thread keeps its database connection from one call to the next."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._start()

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        call = partial(function, *args, **kwargs)
        return await asyncio.get_running_loop().run_in_executor(self._executor, self._call, call)

    def close(self) -> None:
        """Wait for the running calls, and close the threads' connections. The pool can be used again afterwards."""
        self._executor.shutdown(cancel_futures=True)
        for connection in self._connections:
            connection.inc_thread_sharing()
            connection.close()
        self._start()

    def _start(self) -> None:
        self._executor = ThreadPoolExecutor(self._size, "socket-database", initializer=self._add_thread)
        self._connections: list[Any] = []
        self._thread = threading.local()

    def _add_thread(self) -> None:
        self._thread.connection, self._thread.used_at = connections[DEFAULT_DB_ALIAS], 0
        self._connections.append(self._thread.connection)

    def _call(self, call: Callable[[], T]) -> T:
        connection, was_idle = self._thread.connection, time.monotonic() - self._thread.used_at > _IDLE_SECONDS
        if connection.errors_occurred or (was_idle and connection.connection and not connection.is_usable()):
            connection.close()
        try:
            return call()
        finally:
            self._thread.used_at = time.monotonic()


#: More threads than this would only spend the processor on passing the interpreter's lock around.
GENERAL = DatabasePool(3)
#: Sockets are let in by threads of their own, so that a crowd that connects does not delay the games in play.
OPENING = DatabasePool(2)
#: Batches of moves and batches of heartbeats each have a thread, so that they never queue behind other work.
WRITER, HEARTBEATS = DatabasePool(1), DatabasePool(1)
run_in_thread = GENERAL.run


def close_pools() -> None:
    for pool in (GENERAL, OPENING, WRITER, HEARTBEATS):
        pool.close()
