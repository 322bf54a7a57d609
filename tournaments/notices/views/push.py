"""Turns web push on and off for the browser that asks, as an account or by a private link."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from core.errors import Invalid
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs import private_links
from tournaments.clubs.permissions import Actor
from tournaments.notices.forms import SubscriptionForm
from tournaments.notices.push import subscriptions


@require_POST
@login_required
def account_push(request: SignedInRequest) -> HttpResponse:
    return _switch(request, request.user)


@require_POST
def link_push(request: HttpRequest, token: str) -> HttpResponse:
    return _switch(request, subscriptions.owner_behind_link(private_links.read_token(token), current_user(request)))


def _switch(request: HttpRequest, owner: Actor) -> HttpResponse:
    form = SubscriptionForm(request.POST)
    if "off" in request.POST:
        subscriptions.unsubscribe(request.session)
    elif form.is_valid():
        subscriptions.subscribe(owner, request.session, **form.cleaned_data)
    else:
        raise Invalid("This browser sent a subscription that cannot be used. Reload the page, and try again.")
    return HttpResponse(status=204)
