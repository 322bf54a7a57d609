"""Queries, and several of them in one statement."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, cached_property
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model, QuerySet
from django.db.models.base import ModelState
from django.db.models.expressions import RawSQL

from tournaments.models.compiled.cursors import executed

M = TypeVar("M", bound=Model)
_Row: TypeAlias = Sequence[Any]
_Asked: TypeAlias = tuple["Query[Any]", tuple[int | str, ...]]


class _Blank(NamedTuple):
    argument: int


class _Shape:
    """Where one model's columns are in a row. It makes instances as unpickling does, without calling `__init__`."""

    def __init__(self, compiler: Any, klass_info: dict[str, Any]) -> None:
        self.model, self.connection = klass_info["model"], compiler.connection
        columns = {place: compiler.select[place][0] for place in klass_info["select_fields"]}
        self.places = slice(min(columns), max(columns) + 1)
        self.names = [column.target.attname for column in columns.values()]
        self.key = self.places.start + self.names.index(self.model._meta.pk.attname)
        converters = compiler.get_converters(columns.values()).items()
        self.converters = [(self.names[at], each, column) for at, (chain, column) in converters for each in chain]
        self.related = [
            (each["local_setter"], _Shape(compiler, each)) for each in klass_info.get("related_klass_infos", ())
        ]

    def build(self, row: _Row, built: dict[object, Model]) -> Any:
        """Rows that are related to the same one share its instance."""
        if row[self.key] is None:
            return None
        if (known := built.get((self, row[self.key]))) is not None:
            return known
        instance = built[self, row[self.key]] = self.model.__new__(self.model)
        values = vars(instance)
        values.update(zip(self.names, row[self.places], strict=True))
        for name, convert, column in self.converters:
            values[name] = convert(values[name], column, self.connection)
        instance._state = state = ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        for attach, shape in self.related:
            attach(instance, shape.build(row, built))
        return instance


class _Plan(NamedTuple):
    sql: str
    template: tuple[object, ...]
    shape: _Shape
    width: int

    def values(self, arguments: Sequence[int | str]) -> list[object]:
        return [arguments[each.argument] if isinstance(each, _Blank) else each for each in self.template]


class Query(Generic[M]):
    """Decorates a function that makes a queryset. Calling it then gives the rows.

    The function runs once, on stand-ins. So it may only compare its arguments, each a number or text, with columns,
    and may depend on nothing else that changes, such as the time. It may select related rows, but not prefetch them
    or annotate.
    """

    def __init__(self, make: Callable[..., QuerySet[M]]) -> None:
        self._make = make

    def __call__(self, *arguments: int | str) -> list[M]:
        built: dict[object, Model] = {}
        return [self.plan.shape.build(row, built) for row in self._fetch(arguments)]

    def first(self, *arguments: int | str) -> M | None:
        """For a query that can find one row at most."""
        row = None
        if visit := _visit.get():
            visit.asked.append((self, arguments))
            row = visit.answers.pop((self, arguments), None)
        row = row or next(iter(self._fetch(arguments)), None)
        found: M | None = self.plan.shape.build(row, {}) if row else None
        return found

    @cached_property
    def plan(self) -> _Plan:
        count = len(inspect.signature(self._make).parameters)
        rows = self._make(*(RawSQL("%s", [_Blank(number)]) for number in range(count)))
        compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, template = compiler.as_sql()
        return _Plan(sql, template, _Shape(compiler, compiler.klass_info), len(compiler.select))

    def _fetch(self, arguments: Sequence[int | str]) -> list[_Row]:
        with executed(self.plan.sql, self.plan.values(arguments)) as cursor:
            return list(cursor.fetchall())


class _Visit(NamedTuple):
    answers: dict[_Asked, _Row]
    asked: list[_Asked]


_visit = ContextVar[_Visit | None]("visit", default=None)


class Routine:
    """Code that only reads, and usually asks each `Query.first` just what it asked the last time.

    Those answers are fetched afresh beforehand, in one statement. Anything else that it asks is run as usual.
    """

    def __init__(self) -> None:
        self._asked: list[_Asked] = []

    @contextmanager
    def running(self) -> Iterator[None]:
        visit = _Visit(self._read_ahead(), [])
        token = _visit.set(visit)
        try:
            yield
        finally:
            _visit.reset(token)
        self._asked = visit.asked

    def _read_ahead(self) -> dict[_Asked, _Row]:
        if len(self._asked) < 2:
            return {}
        values = [value for query, arguments in self._asked for value in query.plan.values(arguments)]
        with executed(_side_by_side(*(query for query, _ in self._asked)), values) as cursor:
            row = cursor.fetchall()[0]
        answers, start = {}, 0
        for query, arguments in self._asked:
            answers[query, arguments] = row[start : (start := start + query.plan.width)]
        return answers


@cache
def _side_by_side(*queries: Query[Any]) -> str:
    parts = ", ".join(f"part_{number}.*" for number in range(len(queries)))
    joins = " ".join(f"LEFT JOIN ({query.plan.sql}) AS part_{number} ON TRUE" for number, query in enumerate(queries))
    return f"SELECT {parts} FROM (SELECT 1) AS one {joins}"
