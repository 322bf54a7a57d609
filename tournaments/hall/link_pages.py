"""What a player's private link opens. None of it needs an account."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from tournaments.clubs import players, private_links
from tournaments.clubs.permissions import Power, find, require
from tournaments.clubs.rendering import absolute_url, club_page
from tournaments.competitions.matches import open_match, with_sides
from tournaments.errors import Conflict, Missing
from tournaments.hall import desk, floor
from tournaments.live_play import live_play
from tournaments.models import Match, Player
from tournaments.results import reports
from tournaments.results.forms import TotalsForm
from tournaments.web.forms import SignedInRequest, posted, showing_refusals, visitor


def own_match(player: Player, match_id: int) -> Match:
    match = find(with_sides(), pk=match_id, stage__competition__club=player.club_id)
    if not any(player in side.players for side in match.sides.all()):
        raise Missing("That is not one of your matches.")
    return match


def link_page(request: HttpRequest, token: str, player: Player, template: str, **context: Any) -> HttpResponse:
    with timezone.override(player.club.time_zone):
        response = render(request, template, {"player": player, "club": player.club, "token": token, **context})
    response["X-Robots-Tag"] = "noindex"
    return response


def home(request: HttpRequest, token: str) -> HttpResponse:
    player = private_links.holder_of(token)
    if request.session.get(private_links.SESSION_KEY) != token:
        request.session[private_links.SESSION_KEY] = token
    cards = []
    for each in floor.engagements(player):
        said = [
            (each.match.sides.all()[report.position], report, reports.score_of(report))
            for report in each.match.reports.all()
        ]
        words = [
            (side, report, score.verdict(each.match), score.in_words(each.match, winner_first=True))
            for side, report, score in said
        ]
        cards.append((each, words, reports.side_of(player, each.match) is not None))
    context: dict[str, Any] = {
        "cards": cards,
        "entries": floor.to_check_in(player),
        "play_links": live_play().links_of(player),
    }
    context |= {"last": floor.last_result(player), "rests": floor.rests_of(player)}
    return link_page(request, token, player, "hall/link.html", **context)


@require_POST
def check_in(request: HttpRequest, token: str, entry_id: int) -> HttpResponse:
    player = private_links.holder_of(token)
    desk.check_self_in(player, find(player.entries.all(), pk=entry_id))
    return redirect("private-link", token)


def report(request: HttpRequest, token: str, match_id: int) -> HttpResponse:
    player = private_links.holder_of(token)
    match = own_match(player, match_id)
    form = TotalsForm(posted(request), match)
    if form.is_valid():
        with showing_refusals(form):
            reports.report(player, match, form.score())
            return redirect("private-link", token)
    return link_page(
        request, token, player, "hall/report.html", match=match, competition=match.stage.competition, form=form
    )


@require_POST
def confirm(request: HttpRequest, token: str, match_id: int, entry_id: int) -> HttpResponse:
    player = private_links.holder_of(token)
    try:
        reports.confirm(player, own_match(player, match_id), entry_id, request.POST.get("seen"))
    except Conflict as refusal:
        messages.error(request, refusal.message)
    return redirect("private-link", token)


def slip(request: HttpRequest, match_id: int) -> HttpResponse:
    """Where a slip's QR code leads. It grants nothing: a phone that holds a player's link is taken to their report."""
    player = private_links.in_session(request.session)
    if (
        player
        and not request.user.is_authenticated
        and Match.objects.filter(pk=match_id, sides__entry__players=player).exists()
    ):
        return redirect("link-report", private_links.token_of(player), match_id)
    return redirect(open_match(visitor(request), match_id)[1])


@login_required
def hand_over(request: SignedInRequest, player_id: int) -> HttpResponse:
    player = players.find_player(player_id)
    access = require(request.user, player.club, Power.ORGANISE)
    if player.bot or player.anonymous:
        raise Conflict(f"{player} cannot have a link.")
    if request.method == "POST":
        private_links.revoke(request.user, player)
        messages.success(request, "The old link no longer works.")
        return redirect(request.path)
    link = absolute_url(request, private_links.path_of(player))
    return club_page(request, access, "hall/hand_over.html", player=player, link=link)
