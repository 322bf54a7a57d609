"""Distinguishes a failure of the database, Redis or the disk from a bug, and remembers when each last failed."""

import errno
import math
import shutil
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from logging import getLogger

import kombu.exceptions
from django import db
from django.conf import settings

logger = getLogger(__name__)

DATABASE, REDIS, DISK = "the database", "Redis", "the disk"
#: With less room than this, the data folder's disk counts as full.
LEAST_FREE_BYTES = 16 * 1024 * 1024
#: After Redis fails, it is skipped for this long, so that every request does not wait for the same time-out.
_SKIP_REDIS_SECONDS = 1
#: The SQLSTATE classes for connection errors, insufficient resources, and a server that is stopping or starting.
_POSTGRESQL_STATES = ("08", "53", "57P")
_SQLITE_ERRORS = ("SQLITE_BUSY", "SQLITE_IOERR", "SQLITE_CANTOPEN")
#: A Redis that is full or read-only counts as down.
_REDIS_ERRORS = ("ConnectionError", "TimeoutError", "OutOfMemoryError", "ReadOnlyError", "ExecAbortError")

#: When this process last saw each service fail, by the monotonic clock.
_failed_at = dict.fromkeys((DATABASE, REDIS, DISK), -math.inf)


def failed_service(error: BaseException | None) -> str | None:
    """Return the service whose failure explains an error, or None. A deadlock or a missing table gives None."""
    if isinstance(error, db.Error):
        error = error.__cause__
    # A driver that has not been imported has raised nothing, and importing it here would slow every start.
    if (psycopg := sys.modules.get("psycopg")) and isinstance(error, psycopg.OperationalError):
        if isinstance(error, psycopg.errors.DiskFull):
            return DISK
        return DATABASE if error.sqlstate is None or error.sqlstate.startswith(_POSTGRESQL_STATES) else None
    if isinstance(error, sqlite3.OperationalError):
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(_SQLITE_ERRORS):
            return DISK if is_disk_full() else DATABASE
        return DISK if name == "SQLITE_FULL" else None
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DISK
    return REDIS if isinstance(error, redis_errors()) else None


def redis_errors() -> tuple[type[Exception], ...]:
    """Return the errors which mean that Redis is down. The client's own are left out until it has been imported."""
    client = sys.modules.get("redis.exceptions")
    return kombu.exceptions.OperationalError, *(getattr(client, name) for name in _REDIS_ERRORS if client)


def describe_failure(service: str) -> str:
    """Return the start of a sentence that says what is wrong with a service."""
    return "The disk is full" if service == DISK else f"Cannot reach {service}"


def is_disk_full() -> bool:
    return shutil.disk_usage(settings.DATA_DIR).free < LEAST_FREE_BYTES


def log_if_service_error(error: BaseException) -> bool:
    """Log and remember an error if a service's failure caused it, and return whether one did."""
    if service := failed_service(error):
        _failed_at[service] = time.monotonic()
        logger.error("%s.", describe_failure(service), exc_info=error)
    return service is not None


@contextmanager
def suppress_service_errors() -> Iterator[None]:
    """Log and swallow a service's failure, around work that can safely be left undone."""
    try:
        yield
    except Exception as error:
        if not log_if_service_error(error):
            raise


def has_any_failed_since(moment: float) -> bool:
    """Return whether this process has seen any service fail since a `time.monotonic()` reading."""
    return max(_failed_at.values()) > moment


def has_failed_within(service: str, seconds: float) -> bool:
    return time.monotonic() - _failed_at[service] < seconds


def should_skip_redis() -> bool:
    return has_failed_within(REDIS, _SKIP_REDIS_SECONDS)
