"""Makes the automatic backups that are kept in the data folder before an upgrade or a restore."""

import shutil
from pathlib import Path

from django.conf import settings

from allfours.backups import archive, atomic_files, saving

#: This many copies from before upgrades are kept, and as many from before restores.
KEPT = 3


def copy_before_upgrade() -> Path:
    path = _path("upgrade", ".zip")
    made, older = saving.save(path), []
    for other in _older_copies(path, "upgrade"):
        # Keep one copy for each schema. Otherwise a migration that fails at every start would push out the older
        # copies.
        if (archive.peek_manifest(other) or {}).get("migrations") == made.migrations:
            other.unlink()
        else:
            older.append(other)
    _delete(older[KEPT - 1 :])
    return path


def copy_before_restore() -> Path:
    path = _path("restore", ".zip")
    saving.save(path)
    return path


def prune_after_restore(newest: Path) -> None:
    """Delete all but the latest `KEPT` copies that were made before restores.

    Call this only after the restore, because the file being restored may be one of those copies.
    """
    _delete(_older_copies(newest, "restore")[KEPT - 1 :])


def copy_raw_files_before_restore(database: Path) -> Path:
    """Keep an exact copy of a SQLite file that cannot be backed up, with its write-ahead log and the secret key."""
    folder = _path("restore", "")
    atomic_files.make_folder(folder)
    for path in (database, Path(f"{database}-wal"), settings.DATA_DIR / "secret-key"):
        if path.exists():
            with atomic_files.replace_atomically(folder / path.name) as draft:
                shutil.copyfile(path, draft)
    return folder


def _path(event: str, suffix: str) -> Path:
    folder = settings.DATA_DIR / "copies"
    atomic_files.make_folder(folder)
    return folder / f"before-{event}-{saving.timestamp()}{suffix}"


def _older_copies(newest: Path, event: str) -> list[Path]:
    """Return the copies other than `newest` that were made before an "upgrade" or a "restore", newest first."""
    return sorted(set(newest.parent.glob(f"before-{event}-{saving.TIMESTAMP_GLOB}.zip")) - {newest}, reverse=True)


def _delete(paths: list[Path]) -> None:
    for path in paths:
        path.unlink()
