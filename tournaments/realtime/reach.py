"""Telling a database or a Redis that is away from a fault in the code."""

import math
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from logging import getLogger

import kombu.exceptions
import psycopg
import redis.exceptions
from django import db

logger = getLogger(__name__)

DATABASE, REDIS = "the database", "Redis"
#: After Redis fails, it is left alone for this long, so that each request does not wait to find out again.
_REST_SECONDS = 1
#: Connection exceptions, insufficient resources, and a server that is stopping or starting.
_POSTGRESQL_STATES = ("08", "53", "57P")
_SQLITE_ERRORS = ("SQLITE_BUSY", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")

#: When this process last found each service away, by the monotonic clock.
_failed_at = {DATABASE: -math.inf, REDIS: -math.inf}


def absent_service(error: BaseException | None) -> str | None:
    """The one whose absence explains this error, if either's does. A deadlock or a missing table is no absence."""
    if isinstance(error, db.Error):
        error = error.__cause__
    if isinstance(error, psycopg.OperationalError):
        return DATABASE if error.sqlstate is None or error.sqlstate.startswith(_POSTGRESQL_STATES) else None
    if isinstance(error, sqlite3.OperationalError):
        return DATABASE if getattr(error, "sqlite_errorname", "").startswith(_SQLITE_ERRORS) else None
    away = redis.exceptions.ConnectionError | redis.exceptions.TimeoutError | kombu.exceptions.OperationalError
    return REDIS if isinstance(error, away) else None


def report(error: BaseException) -> bool:
    """Note and log an absence. False if the error is anything else."""
    if service := absent_service(error):
        _failed_at[service] = time.monotonic()
        logger.error("Cannot reach %s.", service, exc_info=error)
    return service is not None


@contextmanager
def despite_absence() -> Iterator[None]:
    """For work that can be left undone."""
    try:
        yield
    except Exception as error:
        if not report(error):
            raise


def failed_since(moment: float) -> bool:
    return max(_failed_at.values()) > moment


def redis_is_resting() -> bool:
    return time.monotonic() - _failed_at[REDIS] < _REST_SECONDS
