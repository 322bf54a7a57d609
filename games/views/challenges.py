from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect

import engine
from core.errors import Conflict, Invalid
from core.forms import conflict_as_message, post_data, refusals_as_form_errors
from games.matchmaking import challenges
from games.matchmaking.forms import ChallengeForm
from games.models import Challenge, Table
from games.views.admission import origin_of
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Power, find, require
from tournaments.clubs.players import find_player
from tournaments.clubs.views.rendering import render_club_page


@login_required
def new_challenge(request: SignedInRequest, player_id: int) -> HttpResponse:
    user, player = request.user, find_player(player_id)
    access = require(user, player.club, Power.PLAY)
    if existing := challenges.find_open_challenge(user, player):
        return redirect(existing)
    earlier = challenges.between(user, player)
    last = earlier.last()
    form = ChallengeForm(post_data(request), player, initial={"preset": last.preset} if last else {})
    obstacle = ""
    try:
        challenges.require_can_challenge(user, player)
    except Conflict as refusal:
        obstacle = refusal.message
    if not obstacle and form.is_valid():
        with refusals_as_form_errors(form):
            return redirect(challenges.challenge_player(user, player, form.terms(), origin_of(request)))
    block = earlier.filter(opponent__user=user, state=Challenge.State.BLOCKED).first()
    context = {"player": player, "form": form, "obstacle": obstacle, "own_block": block}
    return render_club_page(request, access, "games/matchmaking/new_challenge.html", **context)


@login_required
def show_challenge(request: SignedInRequest, challenge_id: int) -> HttpResponse:
    user = request.user
    challenge = find(challenges.involving(user), pk=challenge_id)
    if request.method == "POST":
        with conflict_as_message(request):
            _answer(request, challenge_id)
        return redirect(challenge)
    if challenge.table and challenge.table.state != Table.State.CLOSED:
        return redirect(challenge.table)
    is_sender = challenge.challenger.user == user
    other = challenge.opponent if is_sender else challenge.challenger
    player = challenges.player_of(other)
    return render_club_page(
        request,
        require(user, challenge.challenger.club, Power.PLAY),
        "games/matchmaking/challenge.html",
        challenge=challenge,
        game=engine.PRESETS[challenge.preset].title,
        has_partners=challenges.terms_of(challenge).rules.players > 2,
        is_sender=is_sender,
        player=player,
        other=player or other.user,
    )


def _answer(request: SignedInRequest, challenge_id: int) -> None:
    match request.POST.get("do"):
        case "accept":
            challenges.accept(request.user, challenge_id, origin_of(request))
        case "decline" | "block" as answer:
            challenges.decline(request.user, challenge_id, block=answer == "block")
        case "unblock":
            challenges.unblock(request.user, challenge_id)
        case "withdraw":
            challenges.withdraw(request.user, challenge_id)
        case _:
            raise Invalid("Choose what to do.")
