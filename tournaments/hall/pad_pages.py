"""The scorepad, for someone who is signed in or has a private link."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from engine import scorepad
from engine.actions import MAX_BID
from engine.rulebook import RANK_NAMES
from tournaments.clubs import private_links
from tournaments.clubs.permissions import Actor, Power
from tournaments.competitions.matches import open_match
from tournaments.errors import Conflict, Forbidden, Invalid, Refusal
from tournaments.hall import scorepads
from tournaments.hall.link_pages import own_match
from tournaments.models import Match
from tournaments.web.forms import visitor


def pad(request: HttpRequest, match_id: int, token: str = "") -> HttpResponse:
    actor, match = _keeper(request, match_id, token)
    back = reverse("private-link", args=[token]) if token else match.get_absolute_url()
    if request.method == "POST":
        try:
            scorepads.submit(actor, match)
        except (Conflict, Invalid) as refusal:
            messages.error(request, refusal.message)
            return redirect(request.path)
        return redirect(back)
    rules = match.stage.competition.game_rules
    points = [(f"Kick {RANK_NAMES[rank]}", "kick", rank, value) for rank, value in rules.kick_points]
    points += [("Gift", "gift", "", 1)] * (rules.trumps_by == "turn-up")
    points += [("Peg", "peg", "", value) for value in scorepad.peg_values(rules)]
    context = {
        "match": match,
        "competition": match.stage.competition,
        "back": back,
        "awards": scorepad.counted(rules),
        "bids": range(rules.min_bid, MAX_BID + 1) if rules.trumps_by == "auction" else None,
        "points": [*points, ("Penalty", "penalty", "", 1)],
        "state": scorepads.reckoning(match).as_sent(),
    }
    return render(request, "hall/scorepad.html", context)


def taps(request: HttpRequest, match_id: int, attempt: int, token: str = "") -> HttpResponse:
    actor, match = _keeper(request, match_id, token)
    try:
        return JsonResponse(scorepads.send(actor, match, attempt, request.body if request.method == "POST" else b"[]"))
    except Refusal as refusal:
        return JsonResponse({"detail": refusal.message}, status=refusal.status)


def _keeper(request: HttpRequest, match_id: int, token: str) -> tuple[Actor, Match]:
    actor: Actor | None
    if token:
        actor = private_links.holder_of(token)
        match = own_match(actor, match_id)
    elif actor := visitor(request):
        match = open_match(actor, match_id, Power.PLAY)[1]
    else:
        raise Forbidden("Sign in first.")
    scorepads.check_keeper(actor, match)
    return actor, match
