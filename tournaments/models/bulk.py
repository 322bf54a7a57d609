"""Writes many rows without building a model instance for each, which would take most of the time."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model

T = TypeVar("T")

#: Every build of SQLite allows at least this many parameters in a statement.
_MAX_PARAMETERS = 999
_MIN_ROWS_TO_ANALYSE = 2000


def in_batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def adapt_datetime(moment: datetime) -> object:
    """Convert a time to the form that `insert_rows` and `update_rows` need."""
    return connection.ops.adapt_datetimefield_value(moment)


def insert_rows(
    model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]], *, binary: bool = False
) -> None:
    """Insert rows inside the caller's transaction. Ids rise in row order, and field defaults are not applied.

    `binary` is much faster on PostgreSQL, but each value must have its column's type: a date cannot be given as text.
    """
    table, columns = connection.ops.quote_name(model._meta.db_table), ", ".join(_columns(model, fields))
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            statement = f"COPY {table} ({columns}) FROM STDIN (FORMAT {'binary' if binary else 'text'})"
            with connection.wrap_database_errors, cursor.copy(statement) as copy:
                if binary:
                    types = {field.name: field.db_type(connection) for field in model._meta.fields}
                    copy.set_types([str(types[name]).partition("(")[0] for name in fields])
                for row in rows:
                    copy.write_row(row)
            return
        # With OR FAIL, SQLite need not copy each page that a statement changes in case it must undo that statement. An
        # error still rolls back the caller's whole transaction.
        blanks = f"({','.join('?' * len(fields))})"
        for batch in in_batches(list(rows), _MAX_PARAMETERS // len(fields)):
            statement = f"INSERT OR FAIL INTO {table} ({columns}) VALUES {','.join([blanks] * len(batch))}"
            with connection.wrap_database_errors:
                connection.connection.execute(statement, list(chain.from_iterable(batch)))


def update_rows(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Update rows by id. Each row lists the new values of `fields`, followed by the id."""
    settings = ", ".join(f"{column} = %s" for column in _columns(model, fields))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {connection.ops.quote_name(model._meta.db_table)} SET {settings} WHERE id = %s", list(rows)
        )


def prefer_fast_compression() -> None:
    """Have PostgreSQL compress large values with LZ4 in this transaction, if it can. Its default is far slower."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT set_config(name, 'lz4', true) FROM pg_settings"
                " WHERE name = 'default_toast_compression' AND 'lz4' = ANY (enumvals)"
            )


def refresh_statistics(rows_added: int, *models: type[Model]) -> None:
    """Analyse tables after a large insert, because stale statistics make PostgreSQL scan them for every query."""
    if connection.vendor == "postgresql" and rows_added > _MIN_ROWS_TO_ANALYSE:
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {', '.join(connection.ops.quote_name(model._meta.db_table) for model in models)}")


def _columns(model: type[Model], fields: Sequence[str]) -> list[str]:
    by_name = {field.name: field.column for field in model._meta.fields}
    return [connection.ops.quote_name(str(by_name[name])) for name in fields]
