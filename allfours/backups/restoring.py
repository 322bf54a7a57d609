"""Replaces a site's database with a backup. The old data is untouched until the last step."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection, transaction

from allfours.backups import archive, atomic_files, loading, locks, revocations, safety_copies, schema


def require_known(manifest: archive.Manifest) -> None:
    if newer := schema.unknown_migrations(manifest.migrations):
        raise CommandError(
            f"The backup was made by a newer release of All Fours ({manifest.release}, with {newer[0]}). "
            "Upgrade, then restore it."
        )


def restore(backup: archive.ArchiveReader, *, replace: bool) -> Path | None:
    """Restore the backup. Return the path of a copy of the data that it replaced, or None if the database was empty."""
    with locks.lock_for_restore():
        copy = _copy_current_data() if _is_occupied(replace) else None
        revoked = revocations.read() if copy else None
        with atomic_files.replace_atomically(settings.DATA_DIR / "secret-key") as key:
            key.write_text(backup.secret_key, "utf-8")
            (_restore_postgresql if connection.vendor == "postgresql" else _restore_sqlite)(backup, revoked)
    if copy:
        safety_copies.prune_after_restore(copy)
    return copy


def _is_occupied(replace: bool) -> bool:
    where = f"The database {connection.settings_dict['NAME']}"
    try:
        if unrelated := schema.unrelated_tables():
            raise CommandError(f"{where} is another program's: it has the table {unrelated[0]}. Give an empty one.")
        reason = "already holds a site" if schema.holds_data() else ""
    except DatabaseError as error:
        if connection.vendor == "postgresql":
            raise
        reason = f"cannot be read ({error})"
    if reason and not replace:
        raise CommandError(f"{where} {reason}. Add --replace to put the backup in its place.")
    return bool(reason)


def _copy_current_data() -> Path:
    try:
        return safety_copies.copy_before_restore()
    except (schema.NewerDatabaseError, DatabaseError):
        if connection.vendor == "postgresql":
            raise
        connection.close()
        return safety_copies.copy_raw_files_before_restore(Path(connection.settings_dict["NAME"]))


def _restore_postgresql(backup: archive.ArchiveReader, revoked: revocations.Revoked | None) -> None:
    """Drop the site's tables and load the backup in one transaction, which a failure rolls back whole."""
    with transaction.atomic(), connection.cursor() as cursor:
        if tables := schema.site_tables():
            cursor.execute(f"DROP TABLE {', '.join(map(connection.ops.quote_name, tables))}")
        loading.load(backup)
        revocations.carry_over(revoked)


def _restore_sqlite(backup: archive.ArchiveReader, revoked: revocations.Revoked | None) -> None:
    """Load the backup into a new file, and move that over the old file, which need not even be readable."""
    name = connection.settings_dict["NAME"]
    path = Path(name).resolve()
    connection.close()
    with atomic_files.replace_atomically(path) as draft:
        connection.settings_dict["NAME"] = draft
        try:
            with connection.cursor() as cursor:
                # The temporary file need not survive a power cut, and a write-ahead log would store every page twice.
                cursor.execute("PRAGMA journal_mode=DELETE")
                cursor.execute("PRAGMA synchronous=OFF")
                loading.load(backup)
                revocations.carry_over(revoked)
                cursor.execute("PRAGMA journal_mode=WAL")
        finally:
            connection.close()
            connection.settings_dict["NAME"] = name
        _remove_old_log(path)


def _remove_old_log(path: Path) -> None:
    """Delete the old file's write-ahead log, which SQLite would otherwise apply to the new file."""
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as old:
        old.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    for ending in ("wal", "shm", "journal"):
        Path(f"{path}-{ending}").unlink(missing_ok=True)
