"""Statements whose SQL is written once, for the few that run at every move and heartbeat.

Django takes several times longer to write a small query than the database takes to answer it. These are still declared
with the ORM and give model instances, so they follow the schema. They lean on the insides of Django's compiler, and
tests/record/test_compiled.py holds them to what the ORM itself would do.
"""

import inspect
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.postgresql.base import ServerBindingCursor
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.query import get_related_populators

M = TypeVar("M", bound=Model)


class _Blank(NamedTuple):
    argument: int


class Query(Generic[M]):
    """Decorates a function that makes a queryset. Calling it then gives the rows.

    The function runs once, on stand-ins. So it may only compare its arguments, each a number or text, with columns,
    and may depend on nothing else that changes, such as the time. It may select related rows, but not prefetch them
    or annotate.
    """

    def __init__(self, make: Callable[..., QuerySet[M]]) -> None:
        self._make = make

    def __call__(self, *arguments: int | str) -> list[M]:
        sql, template, build = self._plan
        values = [arguments[each.argument] if isinstance(each, _Blank) else each for each in template]
        with _cursor(connections[DEFAULT_DB_ALIAS]) as cursor:
            cursor.execute(sql, values)
            return build(cursor.fetchall())

    def first(self, *arguments: int | str) -> M | None:
        return next(iter(self(*arguments)), None)

    @cached_property
    def _plan(self) -> tuple[str, tuple[object, ...], Callable[[list[Any]], list[M]]]:
        count = len(inspect.signature(self._make).parameters)
        rows = self._make(*(RawSQL("%s", [_Blank(number)]) for number in range(count)))
        compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, template = compiler.as_sql()
        columns = [column for column, _, _ in compiler.select]
        own = [columns[place].target.attname for place in compiler.klass_info["select_fields"]]
        converters = compiler.get_converters(columns)
        related = get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

        def build(fetched: list[Any]) -> list[M]:
            instances = []
            for row in compiler.apply_converters(fetched, converters):
                instances.append(instance := rows.model.from_db(DEFAULT_DB_ALIAS, own, row[: len(own)]))
                for populator in related:
                    populator.populate(row, instance)
            return instances

        return sql, template, build


def insert(instance: Model) -> None:
    """Like `save` for a new row, except that the instance does not learn its id."""
    _write(instance, _statements(type(instance))[0], adding=True)


def update(instance: Model) -> None:
    """Like `save` for a row that is known to exist."""
    _write(instance, _statements(type(instance))[1], adding=False)


def _write(instance: Model, sql: str, adding: bool) -> None:
    instance._prepare_related_fields_for_save("save")  # type: ignore[attr-defined]
    connection = connections[DEFAULT_DB_ALIAS]
    values = [field.get_db_prep_save(field.pre_save(instance, adding), connection) for field in _fields(type(instance))]
    with _cursor(connection) as cursor:
        cursor.execute(sql, values if adding else [*values, instance.pk])


def _cursor(connection: Any) -> Any:
    """Django's own cursor writes the values into the text, so PostgreSQL would plan the statement afresh each time."""
    cursor = connection.cursor()
    if connection.vendor == "postgresql":
        cursor.cursor = ServerBindingCursor(connection.connection)  # type: ignore[call-arg]
    return cursor


@cache
def _fields(model: type[Model]) -> list[Any]:
    return [field for field in model._meta.concrete_fields if not field.primary_key]


@cache
def _statements(model: type[Model]) -> tuple[str, str]:
    quote = connections[DEFAULT_DB_ALIAS].ops.quote_name
    table, columns = quote(model._meta.db_table), [quote(field.column) for field in _fields(model)]
    return (
        f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})",
        f"UPDATE {table} SET {', '.join(f'{column} = %s' for column in columns)} WHERE id = %s",
    )
