"""The form that changes a user's name, and allauth's forms with plainer help text."""

from typing import Any

from allauth.account import forms as allauth_forms
from django import forms
from django.http import HttpRequest

from core.stale_pages import EditForm
from tournaments.models import User
from tournaments.names import NameField

_HELP_TEXTS = {
    "name": "As other players know you.",
    "username": "One word, for signing in.",
    "password1": "At least 8 characters.",
}


class AccountNameForm(EditForm):
    name = NameField()


class PlainHelpMixin:
    """Removes allauth's placeholders, which repeat the labels, and replaces its help, which is HTML."""

    fields: dict[str, forms.Field]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.widget.attrs.pop("placeholder", None)
            field.help_text = _HELP_TEXTS.get(name, "")


class SignUpForm(PlainHelpMixin, allauth_forms.SignupForm):  # type: ignore[misc]
    name = NameField(label="Your name", widget=forms.TextInput({"autocomplete": "name"}))
    field_order = ["name", "username", "password1"]

    def custom_signup(self, request: HttpRequest, user: User) -> None:
        user.name = self.cleaned_data["name"]
        user.save(update_fields=["name"])


class SignInForm(PlainHelpMixin, allauth_forms.LoginForm):  # type: ignore[misc]
    pass


class ChangePasswordForm(PlainHelpMixin, allauth_forms.ChangePasswordForm):  # type: ignore[misc]
    pass
