"""Forms: one look, and refusals shown beside the field at fault."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.db.models import Model
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict

from tournaments.errors import Conflict, Invalid
from tournaments.models import User


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class SignedInRequest(HttpRequest):
    """What a view behind `login_required` is handed."""

    user: User


def visitor(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to. An empty post still counts, so that it gets its errors."""
    return request.POST if request.method == "POST" else None


@contextmanager
def showing_refusals(form: forms.BaseForm) -> Iterator[None]:
    """Put a refusal on the form and carry on after the block, so that what was typed is kept."""
    try:
        yield
    except (Invalid, Conflict) as refusal:
        if refusal.is_question:
            raise
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)


def choose_row(rows: Iterable[Model], *, blank: str | None = "Choose…", **options: Any) -> forms.TypedChoiceField:
    """A field that picks one of some rows already loaded, so that nothing typed reaches a query."""
    by_key = {str(row.pk): row for row in rows}
    choices = [*([("", blank)] if blank else []), *((key, str(row)) for key, row in by_key.items())]
    return forms.TypedChoiceField(choices=choices, coerce=by_key.get, empty_value=None, **options)


def choose_rows(rows: Iterable[Model], **options: Any) -> forms.TypedMultipleChoiceField:
    """The same as a list of tick boxes."""
    by_key = {str(row.pk): row for row in rows}
    choices = [(key, str(row)) for key, row in by_key.items()]
    return forms.TypedMultipleChoiceField(
        choices=choices, coerce=by_key.get, widget=forms.CheckboxSelectMultiple, **options
    )
