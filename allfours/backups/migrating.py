"""Builds and upgrades the tables through Django's `migrate` command. A migration is named as "app.name"."""

from collections.abc import Callable, Collection
from typing import Any

from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import connection
from django.db.models import Model
from django.db.models.signals import pre_migrate

from allfours.backups import schema


class _AboutToMigrateError(Exception):
    """Stops `migrate` before it changes anything. Its argument is the registry of historical models."""


def applied_models() -> dict[str, type[Model]]:
    """Return the model of every table as the applied migrations left it, by the table's name. This only reads."""

    def stop(apps: Any, **_: object) -> None:
        raise _AboutToMigrateError(apps)

    # This signal is Django's one documented way to get these models without writing to the database.
    pre_migrate.connect(stop)
    try:
        _migrate()
    except _AboutToMigrateError as stopped:
        found = stopped.args[0].get_models(include_auto_created=True)
    finally:
        pre_migrate.disconnect(stop)
    return {model._meta.db_table: model for model in found if model._meta.managed and not model._meta.proxy}


def create_tables() -> None:
    """Give an empty database this release's tables, and record every migration as applied, in one transaction.

    Running the migrations one by one gives the same tables, and takes ten times as long.
    """
    with connection.schema_editor() as editor:
        _migrate(fake=True)
        for model in applied_models().values():
            # The table of a many-to-many field is created with the model that has the field.
            if not model._meta.auto_created:
                editor.create_model(model)


def migrate_to(migrations: Collection[str]) -> None:
    """Bring an empty database to the last of these migrations in each app."""
    if set(migrations) == schema.known_migrations():
        create_tables()
        return
    last_in_app = {migration.partition(".")[0]: migration for migration in sorted(migrations)}
    for migration in last_in_app.values():
        if migration not in schema.applied_migrations():
            _migrate(*migration.split(".", 1))
            _run_deferred_checks()


def migrate_to_latest() -> None:
    """Apply the remaining migrations, even inside a transaction."""

    def check_after_each(execute: Callable[..., Any], sql: str, *arguments: object) -> Any:
        if str(sql).startswith(f'INSERT INTO "{schema.MIGRATIONS_TABLE}"'):
            _run_deferred_checks()
        return execute(sql, *arguments)

    with connection.execute_wrapper(check_after_each):
        _migrate()


def _migrate(*target: str, fake: bool = False) -> None:
    """Run Django's own command. The site's command of that name would first save a copy of the database."""
    call_command(migrate.Command(), *target, fake=fake, interactive=False, verbosity=0)


def _run_deferred_checks() -> None:
    """Check the rows written so far, because PostgreSQL refuses to alter a table while it has checks pending."""
    if connection.vendor == "postgresql":
        connection.check_constraints()
