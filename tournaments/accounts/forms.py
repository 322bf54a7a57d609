"""The forms of a user's own account, and allauth's forms with plainer help text."""

from typing import Any

from allauth.account import forms as allauth_forms
from django import forms
from django.http import HttpRequest

from core.forms import post_data
from core.stale_pages import EditForm
from tournaments.accounts import sign_in
from tournaments.accounts.requests import current_user
from tournaments.models import User
from tournaments.names import NameField

_HELP_TEXTS = {
    "name": "As other players know you.",
    "username": "One word, for signing in.",
    "password1": "At least 8 characters.",
}


class AccountNameForm(EditForm):
    name = NameField()


class PasswordCheckForm(forms.Form):
    """Asks for an account's password, so that whoever borrows a signed-in phone cannot give themselves a way back in.

    The account is the signed-in one unless `user` is given. Its own browser is not asked just after signing in.
    """

    always_asks = False

    def __init__(self, request: HttpRequest, user: User | None = None) -> None:
        super().__init__(post_data(request))
        self.request, self.user = request, user or current_user(request)
        if self.always_asks or self.user != current_user(request) or not sign_in.is_fresh(request):
            widget = forms.PasswordInput({"autocomplete": "current-password"})
            self.fields["password"] = forms.CharField(label="Your password", widget=widget)

    def clean_password(self) -> None:
        if not (self.user and sign_in.authenticate(self.request, self.user.username, self.cleaned_data["password"])):
            raise forms.ValidationError("That is not the password of this account.")


class TokenForm(PasswordCheckForm):
    name = NameField(label="What it is for", help_text="Such as “Results script”.")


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
