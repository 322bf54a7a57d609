"""The pages for getting back into an account, and for making the code that allows it."""

from typing import Any

from allauth.account import views as allauth
from allauth.account.adapter import get_adapter
from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core import rate_limits
from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts import recovery_codes, reset_links
from tournaments.accounts.forms import PasswordCheckForm
from tournaments.accounts.recovery_forms import NewPasswordForm, RedeemCodeForm, ResetRequestForm
from tournaments.accounts.requests import SignedInRequest
from tournaments.models import User

_CODE_TRIES = rate_limits.RateLimit("recovery-codes", 30, 60, "There have been too many tries. Wait a minute.")


class LostPasswordView(allauth.PasswordResetView):  # type: ignore[misc]
    form_class = ResetRequestForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return {**super().get_context_data(**context), "mail_is_on": settings.MAIL_IS_ON}


class ResetLinkView(allauth.PasswordResetFromKeyView):  # type: ignore[misc]
    form_class = NewPasswordForm

    def logout(self) -> None:
        """Do nothing. allauth would sign out any other account, even on a GET."""

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        if self.reset_user is None:
            return render(self.request, "account/link_ended.html", {"why": reset_links.LINK_ENDED}, status=404)
        response: HttpResponse = super().render_to_response(context | {"account": self.reset_user}, **options)
        return response

    def form_valid(self, form: NewPasswordForm) -> HttpResponse:
        reset_links.redeem_link(self.reset_user, self.key, form.cleaned_data["password1"])
        return _sign_in_again(self.request, self.reset_user)


@never_cache
def redeem_code(request: HttpRequest) -> HttpResponse:
    form = RedeemCodeForm(post_data(request))
    if form.is_valid():
        _CODE_TRIES.spend(rate_limits.network_key(request.META.get("REMOTE_ADDR", "")))
        with refusals_as_form_errors(form):
            user = recovery_codes.redeem_code(form.cleaned_data["code"], form.cleaned_data["password1"])
            return _sign_in_again(request, user)
    return render(request, "tournaments/accounts/redeem_code.html", {"form": form})


@never_cache
@login_required
def ways_back_in(request: SignedInRequest) -> HttpResponse:
    """Show how the user can get back in, and make a code. It is in the answer itself, which nothing stores."""
    user, form = request.user, PasswordCheckForm(request)
    if form.is_valid():
        with refusals_as_form_errors(form):
            code = recovery_codes.make_code(user, request.POST.get("seen"))
            site = settings.SITE_URL or request.get_host()
            context = {"code": code, "groups": code.split("-"), "site": site}
            return render(request, "tournaments/accounts/new_code.html", context)
    seen = recovery_codes.code_fingerprint(user)
    page = {"form": form, "seen": seen, "mail_is_on": settings.MAIL_IS_ON}
    return render(request, "tournaments/accounts/ways_back_in.html", page)


@require_POST
@login_required
def put_off_code(request: SignedInRequest) -> HttpResponse:
    recovery_codes.put_off(request.user)
    back = request.POST.get("next", "")
    is_safe = back.startswith("/") and back.isprintable() and url_has_allowed_host_and_scheme(back, None)
    return redirect(back if is_safe else "overview:home")


def _sign_in_again(request: HttpRequest, user: User) -> HttpResponse:
    if request.user.is_authenticated:
        get_adapter().logout(request)
    response: HttpResponse = perform_login(request, user, redirect_url=reverse("accounts:ways-back-in"))
    messages.success(request, f"You are back in. Your username is {user.username}. Every other browser is signed out.")
    return response
