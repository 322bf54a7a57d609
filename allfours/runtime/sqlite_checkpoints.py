"""Keeps clear of SQLite's WAL-reset bug, which can lose committed pages (https://sqlite.org/wal.html#walresetbug).

The bug needs one connection to commit while another is in a checkpoint. On the versions that have it, automatic
checkpoints are switched off, and a thread makes them instead while it holds the write lock, so that nobody can commit.
"""

import logging
import os
import sqlite3
import threading
import time
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

logger = logging.getLogger(__name__)

#: The write-ahead log is checkpointed once it has grown past this size, and is then truncated to this size.
LOG_BYTES = 8 * 1024 * 1024
_EVERY_SECONDS = 1
_FIXED_FROM = (3, 51, 3)
_BACKPORTS = ((3, 44, 6), (3, 50, 7))


def has_wal_reset_bug(version: tuple[int, int, int]) -> bool:
    return version < _FIXED_FROM and not any(version[:2] == fix[:2] and version >= fix for fix in _BACKPORTS)


def take_over_checkpoints(connection: Any, **_: object) -> None:
    """Switch off a new connection's own checkpoints if they are unsafe. Django calls this for every connection."""
    if connection.vendor == "sqlite" and has_wal_reset_bug(sqlite3.sqlite_version_info):
        connection.connection.execute("PRAGMA wal_autocheckpoint=0")
        connection.connection.execute(f"PRAGMA journal_size_limit={LOG_BYTES}")
        _start_thread(Path(connection.settings_dict["NAME"]).resolve(), os.getpid())


def checkpoint(database: Path) -> None:
    """Copy the log into the database while holding the write lock.

    That takes two connections, because one that is in a transaction cannot checkpoint. SQLite's FULL checkpoint is no
    substitute: when it cannot get the lock, it carries on without it.
    """
    address = f"{database.as_uri()}?mode=rw"
    with (
        closing(sqlite3.connect(address, uri=True, timeout=30, isolation_level=None)) as lock,
        closing(sqlite3.connect(address, uri=True)) as copier,
    ):
        lock.execute("BEGIN IMMEDIATE")
        copier.execute("PRAGMA wal_checkpoint(PASSIVE)")


@cache
def _start_thread(database: Path, process_id: int) -> None:
    """Start one thread for each file and process. A forked worker has a new id, and so starts its own."""
    threading.Thread(target=_keep_checkpointing, args=[database], name="sqlite-checkpoints", daemon=True).start()


def _keep_checkpointing(database: Path) -> None:
    log, checked_at = Path(f"{database}-wal"), time.time()
    while True:
        time.sleep(_EVERY_SECONDS)
        try:
            status = log.stat()
            if status.st_size > LOG_BYTES and status.st_mtime > checked_at:
                checkpoint(database)
            checked_at = status.st_mtime
        except FileNotFoundError:
            pass  # SQLite deletes the log when the last connection closes.
        except (OSError, sqlite3.Error) as error:
            logger.warning("The database's log could not be checkpointed: %s.", error)
