from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.errors import NotFound
from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs.permissions import Access, Power, acts_for, open_club, require
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.entries import team_line_ups, teams
from tournaments.competitions.forms.teams import LineUpForm, TeamForm
from tournaments.competitions.matches.match_queries import open_match
from tournaments.models import Team


def team_list(request: HttpRequest, slug: str) -> HttpResponse:
    access = open_club(current_user(request), slug)
    listed = access.club.teams.select_related("captain").prefetch_related("squad")
    return render_club_page(request, access, "tournaments/competitions/teams.html", teams=listed)


@login_required
def new_team(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.PLAY)
    return _team_form(request, access, Team(club=access.club))


@login_required
def change_team(request: SignedInRequest, team_id: int) -> HttpResponse:
    team = teams.find_team(team_id)
    return _team_form(request, require(request.user, team.club, teams.power_needed(request.user, team.captain)), team)


@login_required
@require_POST
def delete_team(request: SignedInRequest, team_id: int) -> HttpResponse:
    team = teams.find_team(team_id)
    teams.delete_team(request.user, team)
    return redirect("competitions:teams", team.club.slug)


@login_required
def line_ups(request: SignedInRequest, match_id: int, position: int) -> HttpResponse:
    _, match = open_match(request.user, match_id)
    competition = match.stage.competition
    side = next((side for side in match.sides.all() if side.position == position), None)
    if side is None or side.entry is None or side.entry.team is None:
        raise NotFound("There is no such team in this match.")
    access = require(request.user, competition.club, Power.PLAY if acts_for(request.user, side.entry) else Power.SCORE)
    form = LineUpForm(post_data(request), competition, side)
    if form.is_valid():
        with refusals_as_form_errors(form):
            team_line_ups.set_line_ups(request.user, match, side.entry.pk, form.tables())
            return redirect(match)
    intro = "The rest of the squad are substitutes. Online, a change takes effect when that table’s game has ended."
    context = {"competition": competition, "title": f"Line-up for {side}", "intro": intro, "submit": "Save the line-up"}
    return render_club_page(request, access, "tournaments/competitions/simple_form.html", form=form, **context)


def _team_form(request: SignedInRequest, access: Access, team: Team) -> HttpResponse:
    needs_approval = bool(team.pk and not access.has(Power.ORGANISE) and teams.season_that_approves(team))
    players = list(team.squad.all() if needs_approval else access.club.players.all())
    own = next((player for player in players if player.user_id == request.user.pk), None)
    form = TeamForm(post_data(request), team, players, team.captain if team.pk or access.has(Power.ORGANISE) else own)
    if form.is_valid():
        with refusals_as_form_errors(form):
            is_new = team.pk is None
            teams.save_team(request.user, team, **form.cleaned_data)
            return redirect("competitions:teams", access.club.slug) if is_new else redirect(team)
    return render_club_page(request, access, "tournaments/competitions/team_form.html", form=form, team=team)
