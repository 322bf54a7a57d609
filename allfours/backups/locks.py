"""Stops a restore from running while the site does, and the other way round."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path

from django.core.management import CommandError
from django.db import connection

from allfours.backups import atomic_files

_STOP_FIRST = "Stop the site, then restore."
_COUNT_OTHER_CONNECTIONS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL
    AND COALESCE(backend_type, 'client backend') = 'client backend'
"""


def lock_for_server() -> AbstractContextManager[None]:
    """Hold a shared lock while the site runs on SQLite. PostgreSQL needs none, because it lists its connections."""
    if connection.vendor == "postgresql":
        return nullcontext()
    return _locked("BEGIN; SELECT * FROM sqlite_master", "A restore is under way. Start the site when it has ended.")


def lock_for_restore() -> AbstractContextManager[None]:
    """Refuse if the site is running and, on SQLite, hold an exclusive lock so that the site cannot start."""
    if connection.vendor != "postgresql":
        return _locked("BEGIN EXCLUSIVE", f"The site is running, or another restore is. {_STOP_FIRST}")
    with connection.cursor() as cursor:
        # A connection that has just closed is listed for a moment longer.
        for _ in range(20):
            if not cursor.execute(_COUNT_OTHER_CONNECTIONS).fetchone()[0]:
                return nullcontext()
            time.sleep(0.1)
    raise CommandError(f"Something else is connected to the database. {_STOP_FIRST}")


@contextmanager
def _locked(statements: str, refusal: str) -> Iterator[None]:
    """Lock an empty SQLite file. Such a lock works on every system, and is released when its process dies."""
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
