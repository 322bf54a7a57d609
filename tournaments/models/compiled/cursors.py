"""Running a statement that will be run again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.postgresql.base import ServerBindingCursor

_TIMESTAMP = psycopg.postgres.types["timestamptz"].oid
#: Django's own, in Python, only attaches the zone that the connection is already in.
_read_timestamp: Any = psycopg.adapters.get_loader(_TIMESTAMP, psycopg.pq.Format.TEXT)


@contextmanager
def executed(sql: str, values: Sequence[object]) -> Iterator[Any]:
    """The cursor, through which Django still wraps errors and counts queries."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "postgresql":
        with database.cursor() as cursor:
            cursor.execute(sql, values)
            yield cursor
        return
    database.close_if_health_check_failed()
    database.ensure_connection()
    # Django's own cursor writes the values into the text, so PostgreSQL would plan the statement afresh each time.
    # One that is kept for a single statement also keeps what it has learnt of the columns' types.
    kept = vars(database.connection).setdefault("compiled_cursors", {})
    if sql not in kept:
        kept[sql] = ServerBindingCursor(database.connection)  # type: ignore[call-arg]
        kept[sql].adapters.register_loader(_TIMESTAMP, _read_timestamp)
    cursor = database._prepare_cursor(kept[sql])
    cursor.execute(sql, values)
    yield cursor
