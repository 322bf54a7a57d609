"""Fills an empty database from a backup, and migrates it to this release."""

import re

from django.core.management import CommandError
from django.db import DatabaseError, connection, transaction
from django.db.models import Model

from allfours.backups import archive, last_ids, migrating, rows, schema
from tournaments.models.bulk import refresh_statistics

#: After a restore, each table skips this many ids. A link that was printed after the backup was made names an id that
#: the backup lacks. If that id were issued again, the link would open another player's page.
IDS_LEFT_UNUSED = 100_000


def load(backup: archive.ArchiveReader) -> None:
    manifest = backup.manifest
    migrating.migrate_to(manifest.migrations)
    models = migrating.applied_models()
    built = set(schema.applied_migrations()), {name: rows.columns(model) for name, model in models.items()}
    if built != (set(manifest.migrations), {table.name: table.columns for table in manifest.tables}):
        raise CommandError("The backup's tables do not match its migrations. Did a changed All Fours make it?")
    if connection.vendor == "postgresql":
        # The first release's index would refuse Émile beside émile, which SQLite allowed. A migration replaces it.
        connection.cursor().execute("DROP INDEX IF EXISTS username_unique_in_any_case")
    with schema.defer_foreign_key_checks(), transaction.atomic():
        for table in manifest.tables:
            _fill(models[table.name], table, backup)
    last_ids.write({table.name: _last_id(models[table.name], table) + IDS_LEFT_UNUSED for table in manifest.tables})
    refresh_statistics(sum(table.rows for table in manifest.tables), *models.values())
    if schema.has_pending_migrations():
        with last_ids.preserve():
            migrating.migrate_to_latest()


def _last_id(model: type[Model], table: archive.TableManifest) -> int:
    """Return the table's recorded last id, or its highest row's id if that is higher.

    A row that was added by hand can have an id that the table's sequence never issued.
    """
    highest = model._base_manager.order_by("pk").values_list("pk", flat=True).last()
    return max(table.last_id or 0, highest if isinstance(highest, int) else 0)


def _fill(model: type[Model], table: archive.TableManifest, backup: archive.ArchiveReader) -> None:
    # A migration may have created rows that the backup also holds.
    rows.empty(model)
    for batch in backup.batches(table):
        try:
            rows.write(model, table.columns, batch)
        except (DatabaseError, ValueError, TypeError) as error:
            # SQLite stores some values that PostgreSQL refuses, so the message names the row that needs mending.
            place = re.search(r"COPY \w+, line (\d+)", str(error))
            row = f"row {batch[int(place[1]) - 1][0]}" if place else "a row"
            raise CommandError(f"The database would not take {row} of {table.name}: {error}") from error
    if (count := model._base_manager.count()) != table.rows:
        raise CommandError(f"The backup should hold {table.rows} rows of {table.name}, but holds {count}.")
