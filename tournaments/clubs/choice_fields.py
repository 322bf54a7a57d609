"""Form fields that choose among players, entries or teams, and tell namesakes apart."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.db.models import Model
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from tournaments.clubs.namesakes import labels


class LongSelect(forms.Select):
    """A select for long lists. Django's own renders a template for each option, which can take seconds."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = "" if value is None else str(value)
        rows = ((key, " selected" if key == chosen else "", label) for key, label in self.choices)
        options = format_html_join("", '<option value="{}"{}>{}</option>', rows)
        return format_html(
            '<select name="{}"{}>{}</select>', name, flatatt(self.build_attrs(self.attrs, attrs)), options
        )


def row_choice_field(rows: Iterable[Model], *, blank: str | None = "Choose…", **options: Any) -> forms.TypedChoiceField:
    """Return a field that picks one of `rows`. They are already loaded, so the posted value never reaches a query."""
    by_key = {str(row.pk): row for row in rows}
    choices = [*([("", blank)] if blank else []), *zip(by_key, labels(by_key.values()), strict=True)]
    return forms.TypedChoiceField(choices=choices, coerce=by_key.get, empty_value=None, widget=LongSelect, **options)


def row_checkboxes_field(rows: Iterable[Model], **options: Any) -> forms.TypedMultipleChoiceField:
    """Return a field of tick boxes that picks any number of `rows`."""
    by_key = {str(row.pk): row for row in rows}
    choices = list(zip(by_key, labels(by_key.values()), strict=True))
    return forms.TypedMultipleChoiceField(
        choices=choices, coerce=by_key.get, widget=forms.CheckboxSelectMultiple, **options
    )
