"""The page on which a captain registers a player, and the buttons that answer or withdraw a registration."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.forms import conflict_as_message, post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Power, open_club
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.entries import teams
from tournaments.joining import squads
from tournaments.joining.forms import RegistrationForm
from tournaments.joining.views.answering import go_back
from tournaments.models import Player


@login_required
def register(request: SignedInRequest, team_id: int) -> HttpResponse:
    team = teams.find_team(team_id)
    access = squads.require_captain_or_organiser(request.user, team)
    form = RegistrationForm(post_data(request), team)
    if form.is_valid():
        with refusals_as_form_errors(form):
            added = squads.register(request.user, team, **form.cleaned_data)
            outcome = "is in the squad" if isinstance(added, Player) else "can play once an organiser approves"
            messages.success(request, f"{added} {outcome}.")
            return redirect(team)
    season = None if access.has(Power.ORGANISE) else teams.season_that_approves(team)
    return render_club_page(request, access, "tournaments/joining/register.html", form=form, team=team, approver=season)


@login_required
@require_POST
def approve(request: SignedInRequest, slug: str, squad_request_id: int) -> HttpResponse:
    club = open_club(request.user, slug, Power.ORGANISE).club
    with conflict_as_message(request):
        team, player = squads.approve(request.user, club, squad_request_id)
        messages.success(request, f"{player} can now play for {team}.")
    return go_back(request, club)


@login_required
@require_POST
def decline(request: SignedInRequest, slug: str, squad_request_id: int) -> HttpResponse:
    access = open_club(request.user, slug, Power.PLAY)
    with conflict_as_message(request):
        dropped = squads.decline(request.user, access.club, squad_request_id)
        messages.success(request, f"{dropped} will not join {dropped.team}.")
        if request.POST.get("from") == "team" or not access.has(Power.ORGANISE):
            return redirect(dropped.team)
    return go_back(request, access.club) if access.has(Power.ORGANISE) else redirect("competitions:teams", slug)
