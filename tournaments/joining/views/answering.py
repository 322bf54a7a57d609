"""The organisers' page of requests, and its buttons, which also appear on the club's home page."""

import re

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST, require_safe

from core.errors import Invalid
from core.forms import conflict_as_message
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs import about, claims, join_requests
from tournaments.clubs.namesakes import with_labels
from tournaments.clubs.permissions import Power, open_club
from tournaments.clubs.views.members import parse_player_id
from tournaments.clubs.views.rendering import render_club_page
from tournaments.joining import answers, inbox, squads
from tournaments.models import Club

_PER_PAGE = 20
#: Only this many of the latest declined requests are listed.
_MAX_DECLINED = 20


@login_required
@require_safe
def request_list(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.ORGANISE)
    club, pending = access.club, join_requests.pending_requests(access.club)
    page = Paginator(pending.select_related("user"), _PER_PAGE).get_page(request.GET.get("page"))
    declined = join_requests.lately_declined(club).select_related("user").order_by("-answered_at")[:_MAX_DECLINED]
    return render_club_page(
        request,
        access,
        "tournaments/joining/requests.html",
        page=page,
        cards=inbox.build_cards(club, page),
        newest=pending.aggregate(newest=Max("pk"))["newest"],
        unclaimed=with_labels(claims.unclaimed_players(club)) if page else [],
        squad_requests=squads.waiting_requests(club),
        declined=inbox.build_cards(club, declined),
        banned=answers.banned(club).select_related("user"),
    )


@login_required
@require_POST
def accept(request: SignedInRequest, slug: str, join_request_id: int) -> HttpResponse:
    club = open_club(request.user, slug, Power.ORGANISE).club
    player_id = parse_player_id(request.POST.get("player", "new"))
    with conflict_as_message(request):
        player, entries = answers.accept(request.user, club, join_request_id, player_id)
        messages.success(request, " ".join([f"{player} is now a member.", *entries]))
    return go_back(request, club)


@login_required
@require_POST
def decline(request: SignedInRequest, slug: str, join_request_id: int) -> HttpResponse:
    club = open_club(request.user, slug, Power.ORGANISE).club
    with conflict_as_message(request):
        user = answers.decline(request.user, club, join_request_id)
        messages.success(request, f"Declined {user}. For a week you can still accept them, under Members → Requests.")
    return go_back(request, club)


@login_required
@require_POST
def decline_all(request: SignedInRequest, slug: str) -> HttpResponse:
    club, newest = open_club(request.user, slug, Power.ORGANISE).club, request.POST.get("newest", "")
    if not re.fullmatch("[0-9]{1,18}", newest):
        raise Invalid("Open the list of requests, and try again.")
    count = answers.decline_all(request.user, club, int(newest))
    messages.success(request, f"Declined {count} request{pluralize(count)}.")
    return go_back(request, club)


@login_required
@require_POST
def ban(request: SignedInRequest, slug: str, join_request_id: int) -> HttpResponse:
    club = open_club(request.user, slug, Power.ORGANISE).club
    with conflict_as_message(request):
        user = answers.ban(request.user, club, join_request_id)
        messages.success(request, f"{user} cannot ask again. You can lift the ban under Members → Requests.")
    return go_back(request, club)


@login_required
@require_POST
def lift_ban(request: SignedInRequest, slug: str, join_request_id: int) -> HttpResponse:
    club = open_club(request.user, slug, Power.ORGANISE).club
    with conflict_as_message(request):
        messages.success(request, f"{answers.lift_ban(request.user, club, join_request_id)} can ask to join again.")
    return go_back(request, club)


@login_required
@require_POST
def set_taking(request: SignedInRequest, slug: str) -> HttpResponse:
    club = open_club(request.user, slug, Power.ORGANISE).club
    about.change_about(request.user, club, takes_requests=request.POST.get("to") == "open")
    return go_back(request, club)


def go_back(request: SignedInRequest, club: Club) -> HttpResponse:
    """Redirect to the page whose button was pressed."""
    return redirect(club) if request.POST.get("from") == "home" else redirect("joining:requests", club.slug)
