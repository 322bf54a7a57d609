"""Makes a backup of a site, which may be running."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core import signing
from django.core.management import CommandError
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from allfours.backups import archive, atomic_files, introspection, last_ids, migrating, rows, schema

TIMESTAMP_GLOB = "????-??-??T??????Z"


def save(path: Path) -> archive.Manifest:
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or archive.peek_manifest(path))):
        raise CommandError(f"{path} is there already and is not a backup, so it was left alone. Give another name.")
    with atomic_files.replace_atomically(path) as draft:
        with _snapshot(), draft.open("wb") as file, archive.open_for_writing(file) as writer:
            _write(writer)
        with archive.open_for_reading(draft) as written:
            return written.manifest


def timestamp() -> str:
    """Return the present time for a file's name, in a form that sorts by date."""
    return f"{timezone.now():%Y-%m-%dT%H%M%SZ}"


def dated_path(folder: Path) -> Path:
    atomic_files.make_folder(folder)
    return folder / f"allfours-{timestamp()}.zip"


def prune(newest: Path, keep: int) -> list[Path]:
    """Delete all but the latest `keep` dated backups in a folder. `newest` stays even if the clock has gone back."""
    others = sorted(set(newest.parent.glob(f"allfours-{TIMESTAMP_GLOB}.zip")) - {newest}, reverse=True)
    for path in others[keep - 1 :]:
        path.unlink(missing_ok=True)
    return others[keep - 1 :]


def has_site_secret_key() -> bool:
    """Return whether this process's secret key signed the latest session, or True if there are no sessions.

    If a PostgreSQL site is backed up with the wrong data folder, the backup holds a key that the site never used.
    """
    latest = Session.objects.order_by("-expire_date").values_list("session_data", flat=True).first()
    try:
        return latest is None or bool(signing.Signer(salt=SessionStore().key_salt).unsign(latest))
    except signing.BadSignature:
        return False


def _write(writer: archive.ArchiveWriter) -> None:
    made_at, migrations = timezone.now(), schema.applied_migrations()
    # Use the database's schema and not this release's, because people often back up after installing and before
    # migrating.
    models, last = _models(migrations), last_ids.read()
    tables = [
        archive.TableManifest(
            name=name,
            columns=rows.columns(model),
            rows=writer.add_table(name, rows.read(model)),
            last_id=last.get(name),
        )
        for name, model in sorted(models.items())
    ]
    release = metadata.version("allfours")
    manifest = archive.Manifest(release=release, made_at=made_at, migrations=migrations, tables=tables)
    writer.finish(manifest, settings.SECRET_KEY)


def _models(migrations: list[str]) -> dict[str, type[Model]]:
    """Return each table's model. Only on PostgreSQL can a newer release's tables be read, by introspection."""
    if connection.vendor == "postgresql" and schema.unknown_migrations(migrations):
        return introspection.models_in_database()
    schema.require_known_migrations()
    return migrating.applied_models()


@contextmanager
def _snapshot() -> Iterator[None]:
    """Read from one consistent snapshot of the database, without blocking writers."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
            return
        # The site's own transactions are IMMEDIATE, and one of those would hold SQLite's only write lock.
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.connection.rollback()
