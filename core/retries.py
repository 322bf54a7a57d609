"""Retries background work on a failing row with back-off, so that one bad row cannot stop a sweep.

When the work on a row raises, the error is logged and the row is skipped for a while. Each further failure makes the
wait longer, up to an hour. Retries never stop, so the row goes through once it or the code has been mended. An outage
of the database or Redis is not the row's fault, and is raised as usual.

The waits are kept in the cache. Losing them only brings the next try forward.
"""

import logging
import time
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, TypeVar

from celery import Task
from django.core.cache import cache
from django.db import connection, transaction

from core import service_errors
from core.after_commit import queue_task

logger = logging.getLogger(__name__)

#: A row is named by its id, or by a tuple of the arguments that its task takes.
Row = TypeVar("Row")
_Task = Task[Any, None] if TYPE_CHECKING else Task

#: How long a row is skipped after each failure. The first wait is short, because a deadlock clears at once.
RETRY_SECONDS = (4, 15, 60, 300, 900, 3600)
_REMEMBERED_SECONDS = 2 * RETRY_SECONDS[-1]


class RowTask(_Task):  # type: ignore[misc,valid-type]
    """The base of a task that works on one row: `@shared_task(name=..., base=RowTask)`."""

    def __call__(self, *arguments: object) -> None:
        attempt(self.name, arguments, lambda: self.run(*arguments))


def queue_each(task: str, rows: Iterable[object]) -> None:
    """Queue a `RowTask` for each row, except those that are waiting for a retry."""
    for row in filter_due(task, rows):
        queue_task(task, *_arguments(row))


def run_each(job: str, rows: Iterable[Row], work: Callable[[Row], object]) -> list[Row]:
    """Do the work now for each row that is not waiting for a retry, and return the rows for which it succeeded."""
    return [row for row in filter_due(job, rows) if attempt(job, row, work, row)]


def filter_due(job: str, rows: Iterable[Row]) -> list[Row]:
    """Return the rows that are not waiting for a retry, in their given order."""
    keyed = [(_key(job, row), row) for row in rows]
    failed, now = cache.get_many([key for key, _ in keyed]) if keyed else {}, time.time()
    # `abs` is used so that setting the clock back cannot make a row wait indefinitely.
    waiting = {key for key, (count, at) in failed.items() if abs(now - at) < _wait(count)}
    return [row for key, row in keyed if key not in waiting]


def attempt(job: str, row: object, work: Callable[..., object], *arguments: object) -> bool:
    """Do one row's work, and return whether it succeeded. Inside a transaction, failed work is rolled back."""
    try:
        with transaction.atomic() if connection.in_atomic_block else nullcontext():
            work(*arguments)
    except Exception as error:
        if service_errors.failed_service(error):
            raise
        record_failure(job, row, error)
        return False
    clear_failures(job, row)
    return True


def record_failure(job: str, row: object, error: Exception) -> None:
    """Record and log a failure. Only the first in a run of failures is logged with its traceback."""
    count = cache.get(_key(job, row), (0, 0))[0] + 1
    cache.set(_key(job, row), [count, time.time()], _REMEMBERED_SECONDS)
    logger.error(
        "%s failed for %s with %s (failure %s). It will be tried again in %s s.",
        *(job, _name(row), type(error).__name__, count, _wait(count)),
        exc_info=error if count == 1 else None,
    )


def clear_failures(job: str, row: object) -> None:
    """Make a row due at once, for example because it has been changed."""
    cache.delete(_key(job, row))


def _wait(failures: int) -> int:
    return RETRY_SECONDS[min(failures, len(RETRY_SECONDS)) - 1]


def _arguments(row: object) -> tuple[object, ...]:
    return row if isinstance(row, tuple) else (row,)


def _name(row: object) -> str:
    """Return a row's ids as text. Using only ids keeps whatever users wrote out of cache keys and the log."""
    return ",".join(str(getattr(part, "pk", part)) for part in _arguments(row))


def _key(job: str, row: object) -> str:
    return f"failed:{job}:{_name(row)}"
