"""The secretary's list of results to chase, and the buttons that settle its lines."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.errors import Invalid
from core.forms import conflict_as_message
from engine.text.words import join_with_and
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Power, find
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.matches.match_queries import open_match
from tournaments.competitions.progress import organiser_changes
from tournaments.competitions.views.later_question import asks_about_later, posted_later
from tournaments.leagues import closing, seasons
from tournaments.leagues.late_results import chasing, outstanding
from tournaments.leagues.scheduling import rescheduling
from tournaments.models import Deduction, Match, SquadRequest, User
from tournaments.results.entry import enter_result
from tournaments.results.match_score import Score

_LINES_A_PAGE = 40


@login_required
def outstanding_list(request: SignedInRequest, season_id: int) -> HttpResponse:
    access, season = seasons.open_season(request.user, season_id, Power.SCORE)
    page = Paginator(outstanding.outstanding_matches(season), _LINES_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "season": season,
        "page": page,
        "lines": outstanding.describe_lines(page),
        "deductions": outstanding.late_deductions(season),
        "registrations": SquadRequest.objects.filter(team__entries__competition__season=season).distinct().count(),
        "all_finished": not closing.unfinished_competitions(season),
    }
    return render_club_page(request, access, "tournaments/leagues/outstanding.html", **context)


@login_required
@require_POST
def settle(request: SignedInRequest, match_id: int) -> HttpResponse:
    match = open_match(request.user, match_id, Power.SCORE)[1]
    season = rescheduling.require_season(match)
    with conflict_as_message(request):
        messages.success(request, _do(request.user, match, request.POST.get("do", ""), request.POST.get("seen")))
    return redirect("leagues:outstanding", season.pk)


@login_required
@require_POST
@asks_about_later
def remove_deduction(request: SignedInRequest, deduction_id: int) -> HttpResponse:
    deduction = find(Deduction.objects.filter(late_results__isnull=False), pk=deduction_id)
    organiser_changes.restore_points(request.user, deduction, posted_later(request))
    messages.success(request, f"The deduction from {deduction.entry} is removed, and will not be made again.")
    return redirect("leagues:outstanding", deduction.entry.competition.season_id)


def _do(user: User, match: Match, action: str, seen: str | None) -> str:
    """Do what one of a line's buttons says, and return the message to show."""
    absentees = {f"absent-{side.position}": side.entry for side in match.sides.all() if side.entry}
    if action == "remind":
        told = chasing.remind_now(user, match)
        return "The reminder is sent." if told else "They were reminded less than an hour ago, or cannot be reached."
    if action == "deduct":
        return f"Deducted from {join_with_and(each.entry for each in chasing.deduct_now(user, match))}."
    if action == "postpone":
        rescheduling.postpone_match(user, match, seen)
        return "The match is postponed. It stays on this list until it has a new date."
    if entry := absentees.get(action):
        enter_result(user, match, Score(absent=[entry.pk]), seen=seen)
        return f"{entry} did not turn up, so the match is a walkover."
    raise Invalid("Choose what to do about this match.")
