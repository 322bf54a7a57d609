"""The page for a user's name, the confirmation of an e-mail address, and the page for allauth's rate limits."""

from typing import Any

from allauth.account.models import EmailConfirmation
from allauth.account.views import ConfirmEmailView
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from core.errors import NotFound
from core.forms import post_data
from core.rate_limits import rate_limit_refusal
from core.refusals import refusal_page
from tournaments.accounts.forms import AccountNameForm, PasswordCheckForm
from tournaments.accounts.requests import SignedInRequest
from tournaments.live_play import live_play


def rate_limited(request: HttpRequest) -> HttpResponse:
    """Answer a request that one of allauth's rate limits has refused. Each of those limits lasts a minute."""
    refusal = rate_limit_refusal("There have been too many tries. Wait a minute, then try again.", 60)
    return refusal_page(request, refusal)


@login_required
def account(request: SignedInRequest) -> HttpResponse:
    form = AccountNameForm(post_data(request), initial={"name": str(request.user)})
    if form.is_valid():
        request.user.name = form.cleaned_data["name"]
        request.user.save(update_fields=["name"])
        live_play().show_new_name(request.user)
        messages.success(request, "Your name is saved.")
        return redirect("accounts:account")
    return render(request, "tournaments/accounts/account.html", {"form": form})


class ConfirmAddressView(ConfirmEmailView):  # type: ignore[misc]
    """Confirms an address, given the account's password.

    A confirmed address can reset the password. Without the check, the account could be taken by someone who borrowed a
    signed-in phone, or who was sent the link because of a typing mistake.
    """

    def get(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        address = self.get_object().email_address
        form = PasswordCheckForm(request, address.user)
        if form.is_valid():
            response: HttpResponse = super().post(request, **kwargs)
            return response
        return render(request, self.template_name, {"form": form, "email": address.email})

    post = get

    def get_object(self) -> EmailConfirmation:
        confirmation = EmailConfirmation.from_key(self.kwargs["key"])
        if confirmation and confirmation.email_address.user.is_active:
            return confirmation
        raise NotFound("This link is used, replaced or too old. Ask for another under “Notices and e-mail”.")

    def logout_other_user(self, confirmation: EmailConfirmation) -> None:
        """Do nothing. allauth would sign out any other account."""
