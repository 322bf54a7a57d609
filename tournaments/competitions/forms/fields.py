"""Kinds of field that several forms about competitions share."""

from datetime import datetime
from typing import Any

from django import forms


class NaiveDateTimeField(forms.DateTimeField):
    """A date and time with no zone. The caller decides which zone it is in."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        if not value:
            return None
        try:
            return datetime.fromisoformat(value).replace(tzinfo=None)
        except ValueError as error:
            raise forms.ValidationError("Give a date and a time.") from error


def number_field(
    label: str, help_text: str = "", least: int = 1, most: int = 1024, **options: Any
) -> forms.IntegerField:
    options.setdefault("required", False)
    return forms.IntegerField(label=label, help_text=help_text, min_value=least, max_value=most, **options)


def checkbox_field(label: str, help_text: str = "", initial: bool = False) -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, initial=initial, required=False)
