"""Inspects and migrates the database's schema. A migration is named as "app.name"."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.apps import apps
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState
from django.db.models import Model

#: If these tables are empty, the site has no data. All else belongs to an account, a club or a live table.
ROOT_TABLES = ("tournaments_user", "tournaments_club", "games_table")
_FOREIGN_KEYS = """
    SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(pg_constraint.oid)
    FROM pg_constraint JOIN pg_class ON pg_class.oid = conrelid
    WHERE contype = 'f' AND relname = ANY(%s) AND pg_table_is_visible(conrelid)
"""


class NewerDatabaseError(CommandError):
    def __init__(self, migration: str) -> None:
        super().__init__(
            f"A newer release of All Fours has upgraded this database (with {migration}). "
            "Install that release again, or restore a backup from before the upgrade."
        )


def applied_migrations() -> list[str]:
    return sorted(f"{app}.{name}" for app, name in MigrationRecorder(connection).applied_migrations())


def unknown_migrations(migrations: Iterable[str]) -> list[str]:
    """Return the migrations that this release does not have, which a later release must have applied."""
    known = MigrationLoader(None).disk_migrations
    return [f"{app}.{name}" for app, name in _keys(migrations) if (app, name) not in known]


def require_known_migrations() -> None:
    if newer := unknown_migrations(applied_migrations()):
        raise NewerDatabaseError(newer[0])


def is_a_site() -> bool:
    return ROOT_TABLES[0] in connection.introspection.table_names()


def site_tables() -> list[str]:
    """Return the site's tables. They are found by their apps' prefixes, so a newer release's are included."""
    labels = {"django", *apps.app_configs, *(app for app, _ in _keys(applied_migrations()))}
    prefixes = tuple(f"{label}_" for label in labels)
    return [table for table in connection.introspection.table_names() if table.startswith(prefixes)]


def unrelated_tables() -> list[str]:
    """Return another program's tables, or nothing if the database already holds a site."""
    ours = {"django_migrations", *connection.introspection.django_table_names()}
    return [] if is_a_site() else [table for table in connection.introspection.table_names() if table not in ours]


def has_pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def holds_data() -> bool:
    with connection.cursor() as cursor:
        tables = set(ROOT_TABLES) & set(connection.introspection.table_names(cursor))
        return any(cursor.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() for table in tables)


def models_at(migrations: Iterable[str]) -> dict[str, type[Model]]:
    """Return the model of every table as it is after these migrations, by the table's name."""
    return _models(MigrationLoader(None).project_state(_keys(migrations)))


def migrate_to(migrations: Iterable[str]) -> dict[str, type[Model]]:
    """Apply exactly these migrations to an empty database, and return the same models as `models_at`."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    wanted = set(_keys(migrations))
    in_order = dict.fromkeys(key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf) if key in wanted)
    return _models(executor.migrate(None, plan=[(graph.nodes[key], False) for key in in_order]))


def migrate_to_latest() -> None:
    """Apply the remaining migrations, even inside a transaction."""

    def check_constraints(action: str, *_: object) -> None:
        # PostgreSQL refuses to alter a table while it has deferred checks pending.
        if action == "apply_success" and connection.in_atomic_block:
            connection.check_constraints()

    executor = MigrationExecutor(connection, check_constraints)
    executor.migrate(executor.loader.graph.leaf_nodes())


@contextmanager
def defer_foreign_key_checks() -> Iterator[None]:
    """Let tables be filled in any order, and check each foreign key in one pass afterwards."""
    if connection.vendor != "postgresql":
        with connection.constraint_checks_disabled():
            yield
        connection.check_constraints()
        return
    # The keys are dropped and added again. Deferred checks would queue in the server's memory and run row by row.
    with connection.cursor() as cursor:
        keys = cursor.execute(_FOREIGN_KEYS, [site_tables()]).fetchall()
        for table, name, _ in keys:
            cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        yield
        for table, name, definition in keys:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")


def _models(state: ProjectState) -> dict[str, type[Model]]:
    found = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in found if model._meta.managed and not model._meta.proxy}


def _keys(migrations: Iterable[str]) -> list[tuple[str, str]]:
    return [(app, name) for app, _, name in (migration.partition(".") for migration in migrations)]
