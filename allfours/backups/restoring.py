"""Putting a backup in a site's place. Until the last step, what was there is untouched."""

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
    """Return where the data that it replaced is kept, or None if the database was empty."""
    with locks.lock_for_restore():
        copy = _keep_what_is_there() if _is_occupied(replace) else None
        revoked = revocations.read() if copy else None
        with atomic_files.replace_atomically(settings.DATA_DIR / "secret-key") as key:
            key.write_text(backup.secret_key, "utf-8")
            (_into_postgresql if connection.vendor == "postgresql" else _into_sqlite)(backup, revoked)
    if copy:
        safety_copies.prune_after_restore(copy)
    return copy


def _is_occupied(replace: bool) -> bool:
    where = f"The database {connection.settings_dict['NAME']}"
    try:
        if strangers := schema.unrelated_tables():
            raise CommandError(f"{where} is another program's: it has the table {strangers[0]}. Give an empty one.")
        reason = "already holds a site" if schema.holds_data() else ""
    except DatabaseError as error:
        if connection.vendor == "postgresql":
            raise
        reason = f"cannot be read ({error})"
    if reason and not replace:
        raise CommandError(f"{where} {reason}. Add --replace to put the backup in its place.")
    return bool(reason)


def _keep_what_is_there() -> Path:
    try:
        return safety_copies.copy_before_restore()
    except (schema.NewerDatabaseError, DatabaseError):
        if connection.vendor == "postgresql":
            raise
        connection.close()
        return safety_copies.copy_raw_files_before_restore(Path(connection.settings_dict["NAME"]))


def _into_postgresql(backup: archive.ArchiveReader, revoked: revocations.Revoked | None) -> None:
    """It can roll back even the dropping of a table."""
    with transaction.atomic(), connection.cursor() as cursor:
        if tables := schema.site_tables():
            cursor.execute(f"DROP TABLE {', '.join(map(connection.ops.quote_name, tables))}")
        loading.load(backup)
        revocations.carry_over(revoked)


def _into_sqlite(backup: archive.ArchiveReader, revoked: revocations.Revoked | None) -> None:
    """A new file takes the place of the old, which need not even be readable."""
    name = connection.settings_dict["NAME"]
    path = Path(name).resolve()
    connection.close()
    with atomic_files.replace_atomically(path) as draft:
        connection.settings_dict["NAME"] = draft
        try:
            with connection.cursor() as cursor:
                # A draft needs no guard against a power cut, and a log would hold every page a second time.
                cursor.execute("PRAGMA journal_mode=DELETE")
                cursor.execute("PRAGMA synchronous=OFF")
                loading.load(backup)
                revocations.carry_over(revoked)
                cursor.execute("PRAGMA journal_mode=WAL")
        finally:
            connection.close()
            connection.settings_dict["NAME"] = name
        _retire_log(path)


def _retire_log(path: Path) -> None:
    """SQLite would apply the old file's log to the new one."""
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as old:
        old.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    for ending in ("wal", "shm", "journal"):
        Path(f"{path}-{ending}").unlink(missing_ok=True)
