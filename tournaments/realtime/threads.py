"""The threads on which sockets use the database."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections

P = ParamSpec("P")
T = TypeVar("T")

#: A thread keeps its connection this long, unless it fails. Checking one, or opening SQLite, costs as much as a move.
TRUST_SECONDS = 1

# Channels would run every socket's queries on one thread, where a slow one holds up all the tables.
# More than a few only spend the processor on passing the interpreter's lock around.
_threads = ThreadPoolExecutor(4, thread_name_prefix="socket-database")
_own = threading.local()


async def in_database(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    def call() -> T:
        connection = connections[DEFAULT_DB_ALIAS]
        if connection.errors_occurred or time.monotonic() > getattr(_own, "trusted_until", 0):
            connection.close()
            _own.trusted_until = time.monotonic() + TRUST_SECONDS
        return function(*args, **kwargs)

    return await asyncio.get_running_loop().run_in_executor(_threads, call)
