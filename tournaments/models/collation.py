"""Sorts and searches names in the same way on every database.

Databases disagree about the order of text, so a named row stores a sort key made in Python, and the database compares
its bytes. `static/tournaments/names.js` folds text in the same way.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any, TypeVar

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper

T = TypeVar("T")

_ACCENTS_AND_APOSTROPHES = re.compile(r"[\u0300-\u036f'`\u02bc\u2018\u2019]")
_PUNCTUATION = re.compile(r"[\s!-/:-@\[-^_{-~\u2010-\u2015“”]+")
#: Letters that Unicode does not split into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "đ": "d", "ð": "d", "ł": "l", "þ": "th", "\N{LATIN SMALL LETTER DOTLESS I}": "i"}
)
_DIGITS = 10


def fold(text: str) -> str:
    """Return the words of a text in lower case, without accents or punctuation. "O’Brien-Éze" is "obrien eze"."""
    decomposed = unicodedata.normalize("NFKD", text.replace("\N{ACUTE ACCENT}", "'"))
    bare = _ACCENTS_AND_APOSTROPHES.sub("", decomposed.casefold())
    return _PUNCTUATION.sub(" ", bare.translate(_PLAIN_LETTERS)).strip()


def sort_key(name: object) -> str:
    """Return the key that puts names in A–Z order. Numbers count by value, so Team 2 comes before Team 10."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(_DIGITS), fold(str(name)))


def by_name(rows: Iterable[T]) -> list[T]:
    """Return texts, or anything whose `str` is its name, in A–Z order."""
    return sorted(rows, key=sort_key)


def search(rows: Iterable[T], sought: str) -> list[T]:
    """Return the rows whose names contain every word of `sought`, in any order."""
    words = fold(sought).split()
    return [row for row in rows if all(word in fold(str(row)).replace(" ", "") for word in words)]


class SortKeyField(models.TextField):
    """Holds `sort_key` of the row's name. Saving and `bulk_create` fill it in, but `update` does not."""

    def db_parameters(self, connection: BaseDatabaseWrapper) -> Any:
        """Ask PostgreSQL to compare bytes. SQLite already does, and has no collation called "C"."""
        return {**super().db_parameters(connection), "collation": "C" if connection.vendor == "postgresql" else None}

    def pre_save(self, model_instance: Any, add: bool) -> str:
        model_instance.sort_key = key = sort_key(model_instance.name)
        return key


class SortedByName(models.Model):
    """The base of a model that has a `name`, and is listed from A to Z."""

    sort_key = SortKeyField(default="", editable=False)

    class Meta:
        abstract = True
        ordering = ["sort_key", "pk"]

    def save(self, **options: Any) -> None:
        if "name" in (options.get("update_fields") or ()):
            options["update_fields"] = [*options["update_fields"], "sort_key"]
        super().save(**options)
