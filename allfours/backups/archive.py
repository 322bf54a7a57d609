"""The backup file: a ZIP of a manifest, the secret key, each table as JSON lines, and their checksums.

Every later release must read what this one writes. A change that an older reader would misread needs a new version.
"""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from django.core.management import CommandError
from django.utils import timezone
from pydantic import BaseModel

FORMAT, VERSION = "allfours-backup", 1
_MANIFEST, _KEY, _CHECKSUMS = "manifest.json", "secret-key", "SHA256SUMS"
_BATCH_BYTES = 256 * 1024
#: zipfile, json and pydantic raise these errors when a file is damaged.
_DAMAGE_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, KeyError, ValueError, RuntimeError)


class TableManifest(BaseModel):
    name: str
    #: Maps each column's name to its kind of value, in the order in which a row holds them.
    columns: dict[str, str]
    rows: int
    #: The highest id that the table has ever issued, even if that row has been deleted.
    last_id: int | None


class Manifest(BaseModel):
    format: str = FORMAT
    version: int = VERSION
    release: str
    made_at: datetime
    #: The migrations that the database had applied, each as "app.name". They determine the tables' columns.
    migrations: list[str]
    tables: list[TableManifest]


class ArchiveWriter:
    def __init__(self, contents: ZipFile) -> None:
        self._contents, self._checksums = contents, ""

    def add_table(self, name: str, batches: Iterable[Sequence[Sequence[Any]]]) -> int:
        """Write a table's rows, and return how many there were."""
        encode, count = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode, 0

        def pieces() -> Iterator[str]:
            nonlocal count
            for rows in batches:
                count += len(rows)
                yield "".join(f"{encode(row)}\n" for row in rows)

        self._add(_table_path(name), pieces())
        return count

    def finish(self, manifest: Manifest, secret_key: str) -> None:
        self._add(_KEY, [secret_key])
        self._add(_MANIFEST, [manifest.model_dump_json(indent=1)])
        self._add(_CHECKSUMS, [self._checksums])

    def _add(self, name: str, pieces: Iterable[str]) -> None:
        entry, digest = ZipInfo(name, timezone.now().timetuple()[:6]), hashlib.sha256()
        entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o600 << 16
        with self._contents.open(entry, "w", force_zip64=True) as member:
            for piece in map(str.encode, pieces):
                digest.update(piece)
                member.write(piece)
        self._checksums += f"{digest.hexdigest()}  {name}\n"


class ArchiveReader:
    """Reads a backup. The constructor verifies every checksum, so a restore never meets damage halfway."""

    def __init__(self, contents: ZipFile, path: Path) -> None:
        self._contents = contents
        manifest = _read_manifest(contents)
        if manifest is None:
            raise CommandError(f"{path} is not an All Fours backup. Give a file just as `allfours backup` wrote it.")
        if isinstance(version := manifest.get("version"), int) and version > VERSION:
            raise CommandError(
                f"{path} was made by a newer release of All Fours ({manifest.get('release')}). "
                "Upgrade, then restore it."
            )
        self.manifest = Manifest.model_validate(manifest)
        checksums = {line[66:]: line[:64] for line in contents.read(_CHECKSUMS).decode().splitlines()}
        for name in (_MANIFEST, _KEY, *(_table_path(table.name) for table in self.manifest.tables)):
            with contents.open(name) as member:
                if hashlib.file_digest(member, "sha256").hexdigest() != checksums.get(name):  # type: ignore[call-overload]
                    raise BadZipFile(f"{name} does not match its checksum")
        self.secret_key = contents.read(_KEY).decode()

    def batches(self, table: TableManifest) -> Iterator[list[list[Any]]]:
        with self._contents.open(_table_path(table.name)) as member:
            while lines := member.readlines(_BATCH_BYTES):
                yield json.loads(b"[%s]" % b",".join(lines))


@contextmanager
def open_for_writing(file: IO[bytes]) -> Iterator[ArchiveWriter]:
    with ZipFile(file, "w") as contents:
        yield ArchiveWriter(contents)


@contextmanager
def open_for_reading(path: Path) -> Iterator[ArchiveReader]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        if file.read(2) != b"PK":
            raise CommandError(f"{path} is not an All Fours backup. Give a file just as `allfours backup` wrote it.")
        try:
            reader = ArchiveReader(ZipFile(file), path)
        except _DAMAGE_ERRORS as error:
            raise CommandError(f"{path} is damaged or cut short ({error}). Try another copy of it.") from error
        yield reader


def peek_manifest(path: Path) -> dict[str, Any] | None:
    """Return the manifest without verifying the backup, or None if the file is not a backup."""
    try:
        with ZipFile(path) as contents:
            return _read_manifest(contents)
    except _DAMAGE_ERRORS:
        return None


def _read_manifest(contents: ZipFile) -> dict[str, Any] | None:
    manifest = json.loads(contents.read(_MANIFEST)) if _MANIFEST in contents.namelist() else None
    return manifest if isinstance(manifest, dict) and manifest.get("format") == FORMAT else None


def _table_path(table: str) -> str:
    return f"tables/{table}.jsonl"
