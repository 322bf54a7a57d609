"""The page that sets a duplicate up, or changes it before it starts."""

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect

from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Access
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions import setup
from tournaments.competitions.entries import registration
from tournaments.competitions.forms.duplicate import DuplicateForm
from tournaments.models import Competition


def edit_duplicate(request: SignedInRequest, access: Access, competition: Competition | None = None) -> HttpResponse:
    form = DuplicateForm(post_data(request), competition or Competition(club=access.club))
    if form.is_valid():
        with refusals_as_form_errors(form), transaction.atomic():
            if competition is None:
                return redirect(setup.create_competition(request.user, access.club, form.plan()))
            setup.change_competition(request.user, competition, form.plan())
            registration.admit_from_waiting_list(competition)
            return redirect(competition)
    template = "tournaments/competitions/duplicate_form.html"
    return render_club_page(request, access, template, form=form, competition=competition)
