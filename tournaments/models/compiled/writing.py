"""Inserts and updates."""

from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import DateField, Model

from tournaments.models.compiled.cursors import executed


def save(instance: Model) -> None:
    """Like the model's own, except that a new row's instance does not learn its id, and an old row must exist."""
    with executed(_saving(type(instance), instance._state.adding), _all_values(instance)):
        pass


class Revised:
    """An instance as it was read, of a model whose `revision` rises with every change."""

    def __init__(self, instance: Model) -> None:
        self._instance, self._stored = instance, vars(instance).copy()

    def save(self, along: Model | None = None) -> bool:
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
        at_once = along if database.vendor == "postgresql" else None
        sql = _revising(type(instance), tuple(changed), at_once and (type(at_once), at_once._state.adding))
        values = [*changed.values(), instance.pk, self._stored["revision"], *(_all_values(at_once) if at_once else ())]
        with executed(sql, values) as cursor:
            if not cursor.rowcount:
                return False
        if along and not at_once:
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


def _all_values(instance: Model) -> list[object]:
    database, now = connections[DEFAULT_DB_ALIAS], _about_to_save(instance)
    values = [field.get_db_prep_save(now[name], database) for name, field in _fields(type(instance)).items()]
    return values if instance._state.adding else [*values, instance.pk]


@cache
def _fields(model: type[Model]) -> dict[str, Any]:
    return {field.attname: field for field in model._meta.concrete_fields if not field.primary_key}


@cache
def _timestamps(model: type[Model]) -> list[Any]:
    return [field for field in _fields(model).values() if isinstance(field, DateField)]


@cache
def _saving(model: type[Model], adding: bool, condition: str = "TRUE") -> str:
    names = tuple(_fields(model))
    if not adding:
        return _updating(model, names, condition)
    columns, blanks = ", ".join(_columns(model, names)), ", ".join(["%s"] * len(names))
    return f"INSERT INTO {_quoted(model._meta.db_table)} ({columns}) SELECT {blanks} WHERE {condition}"


@cache
def _revising(model: type[Model], names: tuple[str, ...], along: tuple[type[Model], bool] | None) -> str:
    update = _updating(model, names, "revision = %s")
    return f"WITH revised AS ({update} RETURNING 1) {_saving(*along, 'EXISTS (TABLE revised)')}" if along else update


def _updating(model: type[Model], names: tuple[str, ...], condition: str) -> str:
    settings = ", ".join(f"{column} = %s" for column in _columns(model, names))
    return f"UPDATE {_quoted(model._meta.db_table)} SET {settings} WHERE id = %s AND {condition}"


def _columns(model: type[Model], names: tuple[str, ...]) -> list[str]:
    return [_quoted(_fields(model)[name].column) for name in names]


def _quoted(name: str) -> str:
    return connections[DEFAULT_DB_ALIAS].ops.quote_name(name)
