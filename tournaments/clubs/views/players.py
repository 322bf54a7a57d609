"""The page of a club's players, and the buttons that add, unlink and remove them."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from core.forms import conflict_as_message, post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs import claims, invitations, players
from tournaments.clubs.forms import AddPlayersForm
from tournaments.clubs.namesakes import with_labels
from tournaments.clubs.permissions import Power, open_club
from tournaments.clubs.views.rendering import render_club_page
from tournaments.models import Player
from tournaments.models.collation import search


def player_list(request: HttpRequest, slug: str) -> HttpResponse:
    user, form = current_user(request), AddPlayersForm(post_data(request))
    access = open_club(user, slug, Power.ORGANISE if form.is_bound else Power.SEE)
    if user and form.is_valid():
        with refusals_as_form_errors(form):
            values = form.cleaned_data
            added = players.add_players(user, access.club, values["name"], rating=values["rating"], bot=values["bot"])
            messages.success(request, _describe_added(added))
            return redirect("clubs:players", slug)
    everyone = list(access.club.players.all())
    query = request.GET.get("name", "")[:80]
    page = Paginator(search(everyone, query), 100).get_page(request.GET.get("page"))
    context = {"page": page, "rows": with_labels(page), "query": query, "searchable": len(everyone) > 20 or query}
    unlisted = user and access.has(Power.PLAY) and all(player.user_id != user.pk for player in everyone)
    may_list_self = unlisted and not claims.pending_claims(access.club, user)
    return render_club_page(
        request, access, "tournaments/clubs/players.html", form=form, may_list_self=may_list_self, **context
    )


@login_required
@require_POST
def add_self(request: SignedInRequest, slug: str) -> HttpResponse:
    """Put the member on the list of players. If their name is on it, they must first say that it is someone else."""
    club = open_club(request.user, slug, Power.PLAY).club
    if "namesake" in request.POST or not claims.pending_claims(club, request.user):
        messages.success(request, f"You are on the list, as {players.add_self(request.user, club)}.")
    return redirect("clubs:players", slug)


@login_required
@require_POST
def replace_invitation(request: SignedInRequest, player_id: int) -> HttpResponse:
    player = players.find_player(player_id)
    with conflict_as_message(request):
        invitations.revoke_invitation(request.user, player.club, player, request.POST.get("seen"))
        messages.success(request, "The old link no longer works. Here is the new one.")
    return redirect("players:manage", player_id)


@login_required
@require_POST
def unlink(request: SignedInRequest, player_id: int) -> HttpResponse:
    player = players.find_player(player_id)
    with conflict_as_message(request):
        claims.unlink_player(request.user, player, request.POST.get("seen"))
        messages.success(request, f"{player} is no longer linked to an account.")
    return redirect("players:manage", player_id)


@login_required
@require_POST
def remove_player(request: SignedInRequest, player_id: int) -> HttpResponse:
    player = players.find_player(player_id)
    with conflict_as_message(request):
        players.remove_player(request.user, player)
        messages.success(request, f"Removed {player}.")
        return redirect("clubs:players", player.club.slug)
    return redirect("players:manage", player_id)


def _describe_added(added: list[Player]) -> str:
    """Return a message that counts the added players, and names up to three who now have a namesake."""
    shared = list(dict.fromkeys(player.name for player, label in with_labels(added) if label != player.name))
    note = f" The list now has more than one {' and more than one '.join(shared[:3])}." if shared else ""
    return f"Added {len(added)} player{pluralize(added)}.{note}"
