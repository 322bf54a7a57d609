"""Views that change a competition's settings, scoring and seeding."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Power
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions import setup
from tournaments.competitions.draw import taking_back
from tournaments.competitions.entries import registration, seed_order
from tournaments.competitions.forms.draw import SeedingForm
from tournaments.competitions.forms.scheme import SchemeForm
from tournaments.competitions.forms.settings import AmendmentForm, CompetitionForm
from tournaments.competitions.progress import organiser_changes
from tournaments.competitions.views.duplicate_form import edit_duplicate
from tournaments.competitions.views.event_form import render_form
from tournaments.competitions.views.interrupt_question import asks_before_interrupting, wants_interrupt
from tournaments.competitions.views.later_question import asks_about_later, posted_later
from tournaments.models import Competition


@login_required
def change_competition(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    if competition.state == Competition.State.DRAFT and competition.season_id:
        return redirect("leagues:season-settings", competition.season_id)
    if competition.state == Competition.State.DRAFT and competition.is_duplicate:
        return edit_duplicate(request, access, competition)
    if competition.state == Competition.State.DRAFT:
        form = CompetitionForm(post_data(request), competition)
        if form.is_valid():
            with refusals_as_form_errors(form), transaction.atomic():
                setup.change_competition(request.user, competition, form.plan())
                registration.admit_from_waiting_list(competition)
                return redirect(competition)
        return render_form(request, access, form, competition=competition)

    amendment = AmendmentForm(post_data(request), competition)
    if amendment.is_valid():
        with refusals_as_form_errors(amendment):
            name, options = amendment.cleaned_data["name"], amendment.amended_options()
            setup.amend_competition(request.user, competition, name, options, **amendment.details())
            return redirect(competition)
    context: dict[str, Any] = {"form": amendment, "competition": competition}
    context["ended"] = not competition.is_duplicate and competition.stages.filter(closed=True).exists()
    context["progress"] = organiser_changes.stage_fingerprint(competition)
    context["can_take_back"] = taking_back.can_take_back(competition)
    context["last_round"] = taking_back.round_to_take_back(competition)
    return render_club_page(request, access, "tournaments/competitions/settings.html", **context)


@login_required
@asks_about_later
def scheme(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    form = SchemeForm(post_data(request), competition)
    if form.is_valid():
        with refusals_as_form_errors(form):
            rounds = form.cleaned_data.get("rounds")
            organiser_changes.set_scheme(request.user, competition, form.scheme(), rounds, posted_later(request))
            return redirect(f"{competition.get_absolute_url()}?view=table")
    return render_club_page(request, access, "tournaments/competitions/scheme.html", form=form, competition=competition)


@login_required
@require_POST
@asks_before_interrupting
def delete_competition(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id)
    with transaction.atomic():
        # Only the Delete button of a drawn event sends "drawn", so a page loaded before the draw cannot delete it.
        if "drawn" in request.POST:
            taking_back.take_back_draw(request.user, competition, interrupt=wants_interrupt(request))
        setup.delete_competition(request.user, competition)
    messages.success(request, f"Deleted {competition}.")
    if competition.season_id:
        return redirect("leagues:season-divisions", competition.season_id)
    return redirect(access.club)


@login_required
def seeding(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    setup.require_draft(competition)
    form = SeedingForm(post_data(request), competition, seed_order.order_entries(competition))
    if form.is_valid():
        with refusals_as_form_errors(form):
            seed_order.seed_by_hand(request.user, competition, form.cleaned_data["seeding"], form.seeds())
            return redirect(competition)
    return render_club_page(
        request, access, "tournaments/competitions/seeding.html", form=form, competition=competition
    )
