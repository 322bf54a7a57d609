"""Keeping a restore and a running site apart."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path

from django.core.management import CommandError
from django.db import connection

from allfours.backups import atomic_files

_STOP_IT = "Stop the site, then restore."
_OTHERS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL
    AND COALESCE(backend_type, 'client backend') = 'client backend'
"""


def lock_for_server() -> AbstractContextManager[None]:
    """PostgreSQL knows who is connected to it. An idle server may hold no connection to SQLite, so it holds this."""
    if connection.vendor == "postgresql":
        return nullcontext()
    return _locked("BEGIN; SELECT * FROM sqlite_master", "A restore is under way. Start the site when it has ended.")


def lock_for_restore() -> AbstractContextManager[None]:
    if connection.vendor != "postgresql":
        return _locked("BEGIN EXCLUSIVE", f"The site is running, or another restore is. {_STOP_IT}")
    with connection.cursor() as cursor:
        # A connection that has just closed is listed for a moment longer.
        for _ in range(20):
            if not cursor.execute(_OTHERS).fetchone()[0]:
                return nullcontext()
            time.sleep(0.1)
    raise CommandError(f"Something else is connected to the database. {_STOP_IT}")


@contextmanager
def _locked(statements: str, refusal: str) -> Iterator[None]:
    """An empty SQLite file makes a shared or sole lock that works on every system, and ends with its process."""
    path = Path(f"{connection.settings_dict['NAME']}.lock")
    try:
        if not path.exists():
            path.touch(0o600)
            atomic_files.chown_to_site(path)
        lock = sqlite3.connect(path, timeout=1, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"Cannot open {path}: {error}") from error
    with closing(lock):
        try:
            lock.executescript(statements)
        except sqlite3.OperationalError as error:
            busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            raise CommandError(refusal if busy else f"Cannot lock {path}: {error}") from error
        yield
