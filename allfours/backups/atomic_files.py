"""Writes files so that they appear whole or not at all, even across a power cut."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings

_DRAFT_SUFFIX = ".allfours-draft"
_DAY = 24 * 3600


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield an empty, private temporary file, and move it to `path` if the block raises nothing."""
    _clear_abandoned(path.parent)
    try:
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=_DRAFT_SUFFIX)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path.parent)) from error
    os.close(handle)
    draft = Path(name)
    try:
        chown_to_site(draft)
        yield draft
        _flush(draft, os.O_RDWR)
        draft.replace(path)
        if sys.platform != "win32":
            _flush(path.parent, os.O_RDONLY)
    finally:
        draft.unlink(missing_ok=True)


def make_folder(path: Path) -> None:
    if not path.is_dir():
        path.mkdir(mode=0o700, parents=True)
        chown_to_site(path)


def chown_to_site(path: Path) -> None:
    """Give a file that root created to the site's system account, if that account owns the file's folder."""
    if sys.platform != "win32" and os.geteuid() == 0:
        folder = path.parent.stat()
        # Some file systems, such as a memory stick's, have no owners.
        with suppress(PermissionError):
            if folder.st_uid == settings.DATA_DIR.stat().st_uid:
                os.chown(path, folder.st_uid, folder.st_gid, follow_symlinks=False)


def _clear_abandoned(folder: Path) -> None:
    """Delete the temporary files that killed processes left behind more than a day ago."""
    for draft in folder.glob(f".*{_DRAFT_SUFFIX}*"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - _DAY:
                draft.unlink()


def _flush(path: Path, mode: int) -> None:
    handle = os.open(path, mode)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
