"""Inserts and updates."""

from functools import cache
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateField, Model

from tournaments.models.compiled.cursors import executed


class Part(NamedTuple):
    """Some fields of a stored row, so that saving it leaves what others have written to the rest."""

    instance: Model
    names: tuple[str, ...]


def save(row: Model | Part) -> None:
    """Like the model's own, except that a new row's instance does not learn its id, and an old row must exist."""
    with executed(*_statement(row)):
        pass


class Revised:
    """An instance as it was read, of a model whose `revision` rises with every change."""

    def __init__(self, instance: Model) -> None:
        self._instance, self._stored = instance, vars(instance).copy()

    def save(self, along: Model | Part | None = None) -> bool:
        """Write what has changed, and save another row along with it. Or neither, if the revision has moved on.

        On PostgreSQL that is one statement. On SQLite the caller must be in a transaction.
        """
        instance, database = self._instance, connections[DEFAULT_DB_ALIAS]
        now, before = _about_to_save(instance), self._stored
        changed = {
            name: field.get_db_prep_save(now[name], database)
            for name, field in _fields(type(instance)).items()
            # A list or a dictionary may have been changed in place.
            if now[name] != before[name] or type(now[name]) in (list, dict)
        }
        sql = _updating(type(instance), tuple(changed), "revision = %s")
        values = [*changed.values(), instance.pk, self._stored["revision"]]
        if along and database.vendor == "postgresql":
            its_sql, its_values = _statement(along, "EXISTS (TABLE revised)")
            sql, values, along = f"WITH revised AS ({sql} RETURNING 1) {its_sql}", values + its_values, None
        with executed(sql, values) as cursor:
            if not cursor.rowcount:
                return False
        if along:
            save(along)
        self._stored = vars(instance).copy()
        return True


def _about_to_save(instance: Model) -> dict[str, Any]:
    """Its values by name, with the times and the ids of related rows that `save` would fill in."""
    if instance._state.fields_cache:
        instance._prepare_related_fields_for_save("save")  # type: ignore[attr-defined]
    for field in _timestamps(type(instance)):
        field.pre_save(instance, instance._state.adding)
    return vars(instance)


def _statement(row: Model | Part, condition: str = "TRUE") -> tuple[str, list[object]]:
    instance, names = row if isinstance(row, Part) else (row, tuple(_fields(type(row))))
    model, database, now = type(instance), connections[DEFAULT_DB_ALIAS], _about_to_save(instance)
    values = [_fields(model)[name].get_db_prep_save(now[name], database) for name in names]
    if instance._state.adding:
        return _inserting(model, names, condition), values
    return _updating(model, names, condition), [*values, instance.pk]


@cache
def _fields(model: type[Model]) -> dict[str, Any]:
    return {field.attname: field for field in model._meta.concrete_fields if not field.primary_key}


@cache
def _timestamps(model: type[Model]) -> list[Any]:
    return [field for field in _fields(model).values() if isinstance(field, DateField)]


@cache
def _inserting(model: type[Model], names: tuple[str, ...], condition: str) -> str:
    columns, blanks = ", ".join(_columns(model, names)), ", ".join(["%s"] * len(names))
    return f"INSERT INTO {_quoted(model._meta.db_table)} ({columns}) SELECT {blanks} WHERE {condition}"


@cache
def _updating(model: type[Model], names: tuple[str, ...], condition: str) -> str:
    settings = ", ".join(f"{column} = %s" for column in _columns(model, names))
    return f"UPDATE {_quoted(model._meta.db_table)} SET {settings} WHERE id = %s AND {condition}"


def _columns(model: type[Model], names: tuple[str, ...]) -> list[str]:
    return [_quoted(_fields(model)[name].column) for name in names]


def _quoted(name: str) -> str:
    return connections[DEFAULT_DB_ALIAS].ops.quote_name(name)
