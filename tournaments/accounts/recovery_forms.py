"""The forms by which someone who has lost their password gets back in."""

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.fields import SetPasswordField
from django import forms
from django.conf import settings

from tournaments.models import User


class ResetRequestForm(allauth_forms.ResetPasswordForm):  # type: ignore[misc]
    email = forms.EmailField(
        label="E-mail address",
        help_text="The one that you confirmed for your account.",
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "email"}),
    )

    def clean_email(self) -> str:
        """Find the accounts that have confirmed the address. allauth would fall back on those that have not."""
        address: str = self.cleaned_data["email"].lower()
        holders = User.objects.filter(is_active=True, emailaddress__email=address, emailaddress__verified=True)
        self.users = list(holders) if settings.MAIL_IS_ON else []
        return address


class NewPasswordForm(forms.Form):
    password1 = SetPasswordField(label="New password", help_text="At least 8 characters.")

    def __init__(self, *args: Any, user: User | None = None, temp_key: str = "", **kwargs: Any) -> None:
        """Take the two extra arguments that allauth's view passes. The view keeps both itself."""
        super().__init__(*args, **kwargs)
        self.fields["password1"].widget.attrs.pop("placeholder", None)


class RedeemCodeForm(NewPasswordForm):
    code = forms.CharField(
        label="Recovery code",
        help_text="Four groups of five letters and digits.",
        max_length=80,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}),
    )
    field_order = ["code", "password1"]
