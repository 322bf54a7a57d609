"""The threads on which sockets wait for the database and for Redis."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, ParamSpec, TypeAlias, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections

P = ParamSpec("P")
T = TypeVar("T")
_Job: TypeAlias = tuple[Callable[[], Any], asyncio.Future[Any]]
_Inbox: TypeAlias = SimpleQueue[_Job | None]

#: A thread keeps its connection this long, unless it fails. Checking one, or opening SQLite, costs as much as a move.
TRUST_SECONDS = 1
_FINISHING_SECONDS = 1


class Crew:
    """Threads for a loop to wait on. The one that worked last works next, since it and its connection are warm.

    A `ThreadPoolExecutor` takes its threads in turn, and gives each call two futures and their locks.
    """

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._threads: dict[_Inbox, threading.Thread] = {}
        self._idle: list[_Inbox] = []
        self._backlog: deque[_Job] = deque()

    async def run(self, function: Callable[[], T]) -> T:
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        with self._lock:
            if self._idle or len(self._threads) < self._size:
                (self._idle.pop() if self._idle else self._hire()).put((function, outcome))
            else:
                self._backlog.append((function, outcome))
        return await outcome

    def dismiss(self) -> None:
        """Once the loop has stopped: let each thread finish, and close its connection."""
        for inbox, thread in self._threads.items():
            inbox.put(None)
            thread.join(_FINISHING_SECONDS)
        self._threads, self._idle = {}, []

    def _hire(self) -> _Inbox:
        inbox: _Inbox = SimpleQueue()
        thread = threading.Thread(target=self._work, args=[inbox], name="socket-database", daemon=True)
        thread.start()
        self._threads[inbox] = thread
        return inbox

    def _work(self, inbox: _Inbox) -> None:
        job = None
        while job := job or inbox.get():
            (function, outcome), result, error = job, None, None
            try:
                result = None if outcome.cancelled() else function()
            except BaseException as raised:
                error = raised
            with self._lock:
                if (job := self._backlog.popleft() if self._backlog else None) is None:
                    self._idle.append(inbox)
            with suppress(RuntimeError):  # the loop has closed
                outcome.get_loop().call_soon_threadsafe(_settle, outcome, result, error)
        connections.close_all()


def _settle(outcome: asyncio.Future[Any], result: object, error: BaseException | None) -> None:
    if outcome.cancelled():
        return
    if error is None:
        outcome.set_result(result)
    else:
        # A future refuses a StopIteration, and would then never finish.
        outcome.set_exception(RuntimeError(repr(error)) if isinstance(error, StopIteration) else error)


# Channels would run every socket's queries on one thread, where a slow one holds up all the tables.
# More than a few only spend the processor on passing the interpreter's lock around.
crew = Crew(4)
_own = threading.local()


async def run_in_thread(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    def call() -> T:
        connection = connections[DEFAULT_DB_ALIAS]
        if connection.errors_occurred or time.monotonic() > getattr(_own, "trusted_until", 0):
            connection.close()
            _own.trusted_until = time.monotonic() + TRUST_SECONDS
        return function(*args, **kwargs)

    return await crew.run(call)
