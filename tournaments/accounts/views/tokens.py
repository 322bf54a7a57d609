"""The page on which a user makes and revokes API tokens."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from core.forms import refusals_as_form_errors
from tournaments.accounts import api_tokens
from tournaments.accounts.forms import TokenForm
from tournaments.accounts.requests import SignedInRequest


@never_cache
@login_required
def token_list(request: SignedInRequest) -> HttpResponse:
    """List the tokens, and make one. It is in the answer itself, because a redirect or a message would be stored."""
    user, form, token = request.user, TokenForm(request), None
    if form.is_valid():
        with refusals_as_form_errors(form):
            token = api_tokens.make_token(user, form.cleaned_data["name"], request.POST.get("seen"))
    context = {"form": form, "token": token, "tokens": user.tokens.order_by("-pk"), "seen": api_tokens.newest_id(user)}
    return render(request, "tournaments/accounts/tokens.html", context)


@require_POST
@login_required
def revoke_token(request: SignedInRequest, token_id: int) -> HttpResponse:
    api_tokens.revoke_token(request.user, token_id)
    messages.success(request, "The token is revoked.")
    return redirect("accounts:tokens")
