from typing import Any

from allauth.account import forms as allauth_forms
from django import forms
from django.http import HttpRequest

from core.stale_pages import EditForm
from tournaments.models import User
from tournaments.names import NameField


class AccountNameForm(EditForm):
    name = NameField()


_PASSWORD_HELP = "At least 8 characters."


class SignUpForm(allauth_forms.SignupForm):  # type: ignore[misc]
    name = NameField(label="Your name", widget=forms.TextInput({"autocomplete": "name"}))
    field_order = ["name", "username", "password1"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _plain(self, name="As other players know you.", username="One word, for signing in.", password1=_PASSWORD_HELP)

    def custom_signup(self, request: HttpRequest, user: User) -> None:
        user.name = self.cleaned_data["name"]
        user.save(update_fields=["name"])


class SignInForm(allauth_forms.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _plain(self)


class ChangePasswordForm(allauth_forms.ChangePasswordForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _plain(self, password1=_PASSWORD_HELP)


def _plain(form: forms.Form, **help_texts: str) -> None:
    """Without allauth's placeholders, which repeat the labels, or its help, which is HTML."""
    for name, field in form.fields.items():
        field.widget.attrs.pop("placeholder", None)
        field.help_text = help_texts.get(name, "")
