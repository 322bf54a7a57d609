"""What every form shares: its templates, and ways to show a refusal beside the field at fault."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

from django import forms
from django.contrib import messages
from django.core.validators import MaxValueValidator, MinValueValidator
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict

from core.errors import Conflict, Invalid

DATE_RANGE = (date(1900, 1, 1), date(2199, 12, 31))


class Renderer(TemplatesSetting):
    form_template_name = "core/forms/form.html"
    field_template_name = "core/forms/field.html"


class DayField(forms.DateField):
    default_validators = [MinValueValidator(DATE_RANGE[0]), MaxValueValidator(DATE_RANGE[1])]
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")

    def __init__(self, **options: Any) -> None:
        super().__init__(input_formats=["%Y-%m-%d"], **options)


def post_data(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to, or None for a GET. An empty POST binds the form, so that it shows errors."""
    return request.POST if request.method == "POST" else None


@contextmanager
def hide_posted_field(request: HttpRequest, field: str) -> Iterator[None]:
    """Remove a field from `request.POST` until the block ends, so that a view can run as if it had not been sent."""
    sent, rest = request.POST, request.POST.copy()
    del rest[field]
    request.POST = rest  # type: ignore[assignment]
    try:
        yield
    finally:
        request.POST = sent


@contextmanager
def refusals_as_form_errors(form: forms.BaseForm) -> Iterator[None]:
    """Catch a refusal and add it to the form's errors, so that the page comes back with what was typed."""
    try:
        yield
    except (Invalid, Conflict) as refusal:
        if refusal.is_question:
            raise
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)


@contextmanager
def conflict_as_message(request: HttpRequest) -> Iterator[None]:
    """Catch a `Conflict` and show it at the top of the next page. Use this where there is no form to show it on."""
    try:
        yield
    except Conflict as refusal:
        messages.error(request, refusal.message)
