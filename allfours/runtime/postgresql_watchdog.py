"""A PostgreSQL connection that gives up on a frozen server.

A server that is paused, or stuck on its disk, keeps its sockets open, so neither TCP nor the server's time-outs end a
query. A fixed time limit would also end slow queries that are healthy. Instead, a query that has waited a while opens a
second connection to check whether the server answers at all.
"""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen

T = TypeVar("T")

#: How long a query waits before each probe of the server, and how long the probe may take.
PROBE_SECONDS = 2


class WatchedConnection(psycopg.Connection[Any]):
    def wait(self, gen: PQGen[T], *args: Any, **kwargs: Any) -> T:
        return super().wait(_watch(gen, self._require_an_answer), *args, **kwargs)

    def _require_an_answer(self) -> None:
        if _is_frozen(self.info.dsn, self.info.password):
            self.pgconn.finish()
            raise psycopg.OperationalError("the server has stopped answering")


class _Probe(psycopg.Connection[Any]):
    def wait(self, gen: PQGen[T], *args: Any, **kwargs: Any) -> T:
        return super().wait(_watch(gen, _time_out), *args, **kwargs)


def _is_frozen(dsn: str, password: str) -> bool:
    """Return whether a new connection's query times out. Any other error shows that the server is answering.

    Connecting is not enough, because a pooler accepts connections while its server is frozen.
    """
    try:
        with _Probe.connect(dsn, password=password, connect_timeout=PROBE_SECONDS, autocommit=True) as probe:
            probe.execute("SELECT 1")
    except psycopg.Error as error:
        return isinstance(error, psycopg.errors.ConnectionTimeout)
    return False


def _time_out() -> None:
    raise psycopg.errors.ConnectionTimeout


def _watch(steps: PQGen[T], when_slow: Callable[[], None]) -> PQGen[T]:
    """Wrap psycopg's generator of waits, and call `when_slow` whenever the server is silent for `PROBE_SECONDS`."""
    heard_at = time.monotonic()
    try:
        wanted = next(steps)
        while True:
            ready = yield wanted
            if not ready and time.monotonic() - heard_at < PROBE_SECONDS:
                continue
            if not ready:
                when_slow()
            heard_at, wanted = time.monotonic(), steps.send(ready)
    except StopIteration as finished:
        result: T = finished.value
        return result
