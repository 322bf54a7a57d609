"""Keeping the list of players."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from tournaments.clubs import invitations, players
from tournaments.clubs.forms import PlayersForm
from tournaments.clubs.names import name_key
from tournaments.clubs.permissions import Power, open_club
from tournaments.clubs.rendering import club_page
from tournaments.web.forms import SignedInRequest, posted, showing_refusals, visitor


def player_list(request: HttpRequest, slug: str) -> HttpResponse:
    user, form = visitor(request), PlayersForm(posted(request))
    access = open_club(user, slug, Power.ORGANISE if form.is_bound else Power.SEE)
    if user and form.is_valid():
        with showing_refusals(form):
            chosen = form.cleaned_data
            added = players.add_players(user, access.club, chosen["name"], rating=chosen["rating"], bot=chosen["bot"])
            messages.success(request, f"Added {len(added)} player{pluralize(added)}.")
            return redirect("players", slug)
    listed = list(access.club.players.all())
    plays = user is not None and any(player.user_id == user.pk for player in listed)
    sought = request.GET.get("name", "")[:80]
    page = Paginator([each for each in listed if name_key(sought) in name_key(each.name)], 100).get_page(
        request.GET.get("page")
    )
    context = {"page": page, "sought": sought, "searchable": len(listed) > 20, "plays": plays}
    return club_page(request, access, "clubs/players.html", form=form, **context)


@login_required
@require_POST
def add_self(request: SignedInRequest, slug: str) -> HttpResponse:
    players.add_self(request.user, open_club(request.user, slug).club)
    return redirect("players", slug)


@login_required
@require_POST
def replace_invitation(request: SignedInRequest, player_id: int) -> HttpResponse:
    player = players.find_player(player_id)
    invitations.revoke_invitation(request.user, player.club, player)
    messages.success(request, "The old link no longer works. Here is the new one.")
    return redirect("manage-player", player_id)


@login_required
@require_POST
def remove_player(request: SignedInRequest, player_id: int) -> HttpResponse:
    player = players.find_player(player_id)
    players.remove_player(request.user, player)
    messages.success(request, f"Removed {player}.")
    return redirect("players", player.club.slug)
