"""The page that takes a stranger from an event's link to a request to enter it, signing them up on the way."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.views import SignupView
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from core.errors import Refusal
from core.forms import conflict_as_message, post_data, refusals_as_form_errors
from tournaments.accounts.forms import SignUpForm
from tournaments.accounts.requests import current_user
from tournaments.clubs.permissions import Access, Power
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.entries import entry_requests, partners
from tournaments.competitions.forms.entry_requests import CompanyForm
from tournaments.competitions.setup import open_competition
from tournaments.models import Competition

_TEMPLATE = "tournaments/competitions/ask_to_enter.html"


class EnteringSignUpView(SignupView):  # type: ignore[misc]
    """Signs someone up and makes their request in one step."""

    template_name = _TEMPLATE

    def get_success_url(self) -> str:
        return str(self.extra_context["competition"].get_absolute_url())

    def form_valid(self, form: SignUpForm) -> HttpResponse:
        competition, company = self.extra_context["competition"], self.extra_context["company"]
        if company.is_valid():
            with refusals_as_form_errors(company):
                entry_requests.check_company(competition, form.cleaned_data["name"], **company.company())
        response: HttpResponse = self.form_invalid(form) if company.errors else super().form_valid(form)
        if not company.errors and self.user:
            try:
                entry_requests.ask_to_enter(self.user, competition, **company.company())
            except Refusal as refusal:
                messages.error(self.request, f"You are signed up, but your entry was not sent. {refusal.message}")
        return response


def ask_to_enter(request: HttpRequest, competition_id: int) -> HttpResponse:
    """Take a stranger's request. A member enters on the event's page, and posts here only to look for a partner."""
    user = current_user(request)
    access, competition = open_competition(user, competition_id)
    if user and access.has(Power.PLAY):
        if looking := request.POST.get("looking"):
            with conflict_as_message(request):
                partners.set_looking(user, competition, looking == "yes")
        return redirect(competition)
    earlier = competition.entry_requests.filter(user=user).first() if user else None
    company = CompanyForm(post_data(request), competition, earlier)
    objection = entry_requests.find_objection(user, competition)
    if not (user or objection or get_adapter(request).is_open_for_signup(request)):
        objection = f"Sign-up is by invitation. Ask an organiser of {access.club} for a link."
    context = {"competition": competition, "company": company, "objection": objection}
    if not (user or objection):
        view = EnteringSignUpView.as_view(extra_context=context | {"access": access, "club": access.club})
        response: HttpResponse = view(request)
        return response
    if user and not objection and company.is_valid():
        with refusals_as_form_errors(company):
            entry_requests.ask_to_enter(user, competition, **company.company())
            return redirect(competition)
    return render_club_page(request, access, _TEMPLATE, **context)


def front_door_context(access: Access, competition: Competition) -> dict[str, Any]:
    """Return who needs a partner, and for someone outside the club, their own request or why they cannot make one."""
    user, for_pairs = access.user, partners.is_for_pairs(competition)
    context: dict[str, Any] = {"for_pairs": for_pairs, "looking": list(partners.players_looking(competition))}
    if user and not access.has(Power.PLAY):
        context["own_request"] = competition.entry_requests.filter(user=user).first()
        context["objection"] = entry_requests.find_objection(user, competition)
    elif user and for_pairs:
        context["free_player"] = access.club.players.filter(user=user).exclude(entries__competition=competition).first()
    return context
