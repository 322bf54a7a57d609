"""The pages for founding a club, changing its settings and reading its log."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render

from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs import founding
from tournaments.clubs.forms import ClubSettingsForm, FoundingForm
from tournaments.clubs.permissions import Power, can_found_clubs, open_club
from tournaments.clubs.views.rendering import render_club_page


@login_required
def found_club(request: SignedInRequest) -> HttpResponse:
    form = FoundingForm(post_data(request))
    if form.is_valid():
        with refusals_as_form_errors(form):
            return redirect(founding.found_club(request.user, **form.cleaned_data))
    return render(request, "tournaments/clubs/found.html", {"form": form, "allowed": can_found_clubs(request.user)})


@login_required
def club_settings(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.OWN)
    initial = model_to_dict(access.club, ClubSettingsForm.base_fields) | {"is_public": access.club.wants_public}
    form = ClubSettingsForm(post_data(request), initial=initial)
    if form.is_valid():
        with refusals_as_form_errors(form):
            founding.update_club(request.user, access.club, **form.cleaned_data)
            messages.success(request, "The settings are saved.")
            return redirect(access.club)
    return render_club_page(request, access, "tournaments/clubs/settings.html", form=form)


@login_required
def club_log(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.SCORE)
    page = Paginator(access.club.audit_entries.select_related("actor"), 50).get_page(request.GET.get("page"))
    return render_club_page(request, access, "tournaments/clubs/log.html", page=page)
