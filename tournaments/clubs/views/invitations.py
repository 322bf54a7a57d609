from collections.abc import Callable
from typing import Any

from allauth.account.views import SignupView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from tournaments.accounts import hosts
from tournaments.accounts.forms import SignUpForm
from tournaments.accounts.requests import current_user
from tournaments.clubs import invitations
from tournaments.models import Club, User


class InvitedSignUpView(SignupView):  # type: ignore[misc]
    """Signs someone up and accepts their invitation in one step, even where sign-up is otherwise closed."""

    accept: Callable[[User], HttpResponse] | None = None

    def is_open(self) -> bool:
        return True

    def form_valid(self, form: SignUpForm) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)
        if self.accept and self.user:
            response["Location"] = self.accept(self.user)["Location"]
        return response


def invitation(request: HttpRequest, token: str) -> HttpResponse:
    def accept(user: User) -> HttpResponse:
        return redirect(invitations.accept_invitation(user, token))

    invited = invitations.read_invitation(token)
    if user := current_user(request):
        invitations.require_not_barred(user, invited.club, invited.player)
    name = invited.player.name if invited.player else ""
    return _offer(request, "tournaments/clubs/invitation.html", {"invitation": invited}, accept, name)


def first_host(request: HttpRequest, token: str) -> HttpResponse:
    def accept(user: User) -> HttpResponse:
        hosts.become_first_host(user, token)
        return redirect("hosting:clubs" if Club.objects.filter(is_sample=False).exists() else "clubs:found")

    hosts.check_first_host_link(token)
    return _offer(request, "tournaments/clubs/first_host.html", {}, accept)


def _offer(
    request: HttpRequest, template: str, context: dict[str, Any], accept: Callable[[User], HttpResponse], name: str = ""
) -> HttpResponse:
    """Show an invitation's page, with a sign-up form if nobody is signed in, and call `accept` once it is submitted."""
    if user := current_user(request):
        return accept(user) if request.method == "POST" else render(request, template, context)
    options = {"template_name": template, "extra_context": context, "accept": accept, "initial": {"name": name}}
    response: HttpResponse = InvitedSignUpView.as_view(**options)(request)
    return response
