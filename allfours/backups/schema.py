"""Inspects the database's schema. A migration is named as "app.name"."""

import pkgutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.apps import apps
from django.core.management import CommandError
from django.db import connection

MIGRATIONS_TABLE = "django_migrations"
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
    with connection.cursor() as cursor:
        if MIGRATIONS_TABLE not in connection.introspection.table_names(cursor):
            return []
        recorded = cursor.execute(f"SELECT DISTINCT app, name FROM {MIGRATIONS_TABLE}").fetchall()
    return sorted(f"{app}.{name}" for app, name in recorded)


def known_migrations() -> set[str]:
    """Return this release's migrations. This needs no database, so it works when the database is damaged."""
    return {
        f"{app.label}.{module.name}"
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([f"{app.path}/migrations"])
        if module.name[0].isdigit()
    }


def unknown_migrations(migrations: Iterable[str]) -> list[str]:
    """Return the migrations that this release does not have, which a later release must have applied."""
    return sorted(set(migrations) - known_migrations())


def require_known_migrations() -> None:
    if newer := unknown_migrations(applied_migrations()):
        raise NewerDatabaseError(newer[0])


def is_a_site() -> bool:
    return ROOT_TABLES[0] in connection.introspection.table_names()


def site_tables() -> list[str]:
    """Return the site's tables. They are found by their apps' prefixes, so a newer release's are included."""
    labels = {"django", *apps.app_configs, *(migration.partition(".")[0] for migration in applied_migrations())}
    prefixes = tuple(f"{label}_" for label in labels)
    return [table for table in connection.introspection.table_names() if table.startswith(prefixes)]


def unrelated_tables() -> list[str]:
    """Return another program's tables, or nothing if the database already holds a site."""
    ours = {MIGRATIONS_TABLE, *connection.introspection.django_table_names()}
    return [] if is_a_site() else [table for table in connection.introspection.table_names() if table not in ours]


def has_pending_migrations() -> bool:
    return not known_migrations().issubset(applied_migrations())


def holds_data() -> bool:
    with connection.cursor() as cursor:
        tables = set(ROOT_TABLES) & set(connection.introspection.table_names(cursor))
        return any(cursor.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() for table in tables)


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
