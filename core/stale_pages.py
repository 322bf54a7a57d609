"""Refuses a form if the data that its page showed has changed since the page was loaded.

A page puts a fingerprint of its data in a hidden field called `seen`. A form that edits stored values gets that field,
and its check, from `EditForm`. Any other action passes `seen` to the function that makes the change, which calls
`require_unchanged` under the lock.
"""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

from django import forms
from django.db.models import Model

from core.errors import Conflict


class StalePage(Conflict):
    heading = "This page was out of date"

    def __init__(self, subject: str = "This") -> None:
        super().__init__(f"{subject} changed while you had the page open. Nothing was saved. Check it, and try again.")


def fingerprint(*state: object) -> str:
    """Return a short hash of these values. For a model instance, only its id is hashed."""
    return hashlib.sha256(json.dumps(state, default=_to_json, sort_keys=True).encode()).hexdigest()[:12]


def require_unchanged(seen: str | None, current: str, subject: str = "This") -> None:
    """Raise `StalePage` if `seen` differs from `current`. A caller with no page, such as the API, passes None."""
    if seen is not None and seen != current:
        raise StalePage(subject)


class EditForm(forms.Form):
    """A form that edits stored values. Give it the same `initial` whether or not it is bound.

    If someone else changes one of those values first, the form is refused with an error beside that field. The form
    keeps what was typed, and can be sent again.
    """

    @property
    def seen(self) -> str:
        """The hidden field's value, which `forms/errors.html` renders: one fingerprint for each field."""
        return ".".join(fingerprint(self[name].initial) for name in self.fields)

    def full_clean(self) -> None:
        super().full_clean()
        sent = self.data.get(self.add_prefix("seen")) if self.is_bound else None
        if sent is None or sent == self.seen:
            return
        self.add_error(None, StalePage().message)
        before, now = sent.split("."), self.seen.split(".")
        if len(before) == len(now):
            for field, old, new in zip(self, before, now, strict=True):
                if old != new:
                    self.add_error(field.name, f"Someone else changed this to {_describe_value(field)}.")


def _to_json(value: object) -> object:
    if isinstance(value, Model):
        return value.pk
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    return list(value) if isinstance(value, Iterable) else str(value)


def _describe_value(field: forms.BoundField) -> str:
    value: Any = field.initial
    if isinstance(field.field, forms.BooleanField):
        return "yes" if value else "no"
    labels = {str(key): label for key, label in getattr(field.field, "choices", ())}
    chosen = value if isinstance(value, list | tuple | set) else [value]
    words = ", ".join(str(labels.get(str(each), each)) for each in chosen if each is not None)
    return f"“{words}”" if words else "nothing"
