from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect

from core.forms import conflict_as_message
from overview import hand_over
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.players import find_player
from tournaments.clubs.views.rendering import render_club_page


@login_required
def new_account(request: SignedInRequest, player_id: int) -> HttpResponse:
    player = find_player(player_id)
    access = require(request.user, player.club, Power.ORGANISE)
    if request.method == "POST":
        with conflict_as_message(request):
            hand_over.release_record(request.user, player, request.POST.get("seen"))
            messages.success(request, f"Now send {player} the invitation below.")
        return redirect("players:manage", player_id)
    if (membership := hand_over.current_membership(player)) is None:
        return redirect("players:manage", player_id)
    context = {"player": player, "membership": membership, "seen": hand_over.membership_fingerprint(membership)}
    return render_club_page(request, access, "overview/new_account.html", **context)
