"""Converts a table's rows to and from a form that is the same for SQLite and PostgreSQL.

Rows never become model instances, so no default, `auto_now` or manager can change or hide a row.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, datetime, time, timedelta
from itertools import accumulate
from typing import Any

from django.db import connection, models
from django.db.models.functions import Cast, Length

from tournaments.models.bulk import adapt_datetime, insert_rows

Conversions = Mapping[str, Callable[[Any], Any]]

_BATCH_ROWS, _BATCH_BYTES = 2000, 2**21
#: The first match wins, so a field class must come before its base class.
_KINDS = {
    models.BooleanField: "boolean",
    models.IntegerField: "integer",
    models.FloatField: "float",
    models.CharField: "text",
    models.TextField: "text",
    models.JSONField: "json",
    models.BinaryField: "bytes",
    models.DateTimeField: "timestamp",
    models.DateField: "date",
    models.TimeField: "time",
    models.DurationField: "microseconds",
    models.UUIDField: "uuid",
}
_TO_BACKUP: Conversions = {
    "bytes": lambda value: b64encode(value).decode(),
    "timestamp": datetime.isoformat,
    "date": date.isoformat,
    "time": time.isoformat,
    "microseconds": lambda length: length // timedelta(microseconds=1),
    "uuid": str,
}
_FROM_BACKUP: Conversions = {
    "bytes": b64decode,
    "timestamp": lambda text: adapt_datetime(datetime.fromisoformat(text)),
    "microseconds": lambda count: models.DurationField().get_db_prep_value(timedelta(microseconds=count), connection),
    "uuid": lambda text: models.UUIDField().get_db_prep_value(text, connection),
}


def columns(model: type[models.Model]) -> dict[str, str]:
    """Return each column's kind of value, by the column's name."""
    return {column: _kind(field) for column, field in _fields(model).items()}


def read(model: type[models.Model]) -> Iterator[list[list[Any]]]:
    """Yield a table's rows in batches, in order of primary key."""
    kinds = list(columns(model).values())
    # JSON is read as text, which keeps a JSON null apart from an SQL NULL.
    wanted = [
        Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
        for field in _fields(model).values()
    ]
    # Each batch is a separate query, because a server-side cursor does not work through a connection pooler.
    remaining = everything = model._base_manager.order_by("pk").values_list(*wanted, "pk")
    while batch := list(remaining[: _batch_size(remaining)]):
        remaining = everything.filter(pk__gt=batch[-1][-1])
        yield _converted([list(row[:-1]) for row in batch], kinds, _TO_BACKUP)


def write(model: type[models.Model], kinds: Mapping[str, str], batch: list[list[Any]]) -> None:
    """Insert a batch of rows. `kinds` lists the columns in the order of the rows' values."""
    fields = _fields(model)
    insert_rows(model, [fields[column].name for column in kinds], _converted(batch, kinds.values(), _FROM_BACKUP))


def empty(model: type[models.Model]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")


def _batch_size(remaining: models.QuerySet[Any, Any]) -> int:
    """Return how many rows to read next. A binary column may hold a whole spreadsheet, so its bytes are counted."""
    binary = [field.attname for field in _fields(remaining.model).values() if isinstance(field, models.BinaryField)]
    if not binary:
        return _BATCH_ROWS
    lengths = remaining.values_list(*map(Length, binary))[:_BATCH_ROWS]
    totals = accumulate(sum(filter(None, row)) for row in lengths)
    return max(1, sum(total <= _BATCH_BYTES for total in totals))


def _fields(model: type[models.Model]) -> dict[str, Any]:
    return {str(field.column): field for field in model._meta.local_fields if field.concrete}


def _kind(field: Any) -> str:
    if field.is_relation:
        return _kind(field.target_field)
    for base, kind in _KINDS.items():
        if isinstance(field, base):
            return kind
    raise TypeError(f"Backups have no form for {field}, a {type(field).__name__}.")


def _converted(batch: list[list[Any]], kinds: Iterable[str], conversions: Conversions) -> list[list[Any]]:
    for index, kind in enumerate(kinds):
        if convert := conversions.get(kind):
            for row in batch:
                if row[index] is not None:
                    row[index] = convert(row[index])
    return batch
