"""The backups that the site makes by itself, before an upgrade or a restore changes its database."""

import shutil
from pathlib import Path

from django.conf import settings

from allfours.backups import archive, atomic_files, saving

#: Of each kind.
KEPT = 3


def copy_before_upgrade() -> Path:
    path = _path("upgrade", ".zip")
    made, older = saving.save(path), []
    for other in _others(path, "upgrade"):
        # A migration that fails at every start would otherwise push out the one copy from before it began.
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
    """Only once it has worked, because the file being restored may be one of them."""
    _delete(_others(newest, "restore")[KEPT - 1 :])


def copy_raw_files_before_restore(database: Path) -> Path:
    """A SQLite file that cannot be backed up is kept byte for byte, with its log of recent changes and its key."""
    folder = _path("restore", "")
    atomic_files.make_folder(folder)
    for path in (database, Path(f"{database}-wal"), settings.DATA_DIR / "secret-key"):
        if path.exists():
            with atomic_files.replace_atomically(folder / path.name) as draft:
                shutil.copyfile(path, draft)
    return folder


def _path(occasion: str, suffix: str) -> Path:
    folder = settings.DATA_DIR / "copies"
    atomic_files.make_folder(folder)
    return folder / f"before-{occasion}-{saving.timestamp()}{suffix}"


def _others(newest: Path, occasion: str) -> list[Path]:
    """The latest first."""
    return sorted(set(newest.parent.glob(f"before-{occasion}-{saving.TIMESTAMP_GLOB}.zip")) - {newest}, reverse=True)


def _delete(paths: list[Path]) -> None:
    for path in paths:
        path.unlink()
