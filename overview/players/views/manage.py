from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_GET

from core.forms import conflict_as_message, post_data, refusals_as_form_errors
from overview.players import privacy
from overview.players.forms import DetailsForm, OwnDetailsForm
from overview.players.merge import merge_players
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs import invitations, players
from tournaments.clubs.choice_fields import row_choice_field
from tournaments.clubs.namesakes import labels, with_labels
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.views.rendering import absolute_url, render_club_page
from tournaments.models import Player, Result
from tournaments.people import details, duplicates


@login_required
def manage_player(request: SignedInRequest, player_id: int) -> HttpResponse:
    player = players.find_player(player_id)
    access = players.require_own_or_organiser(request.user, player)
    initial = {name: getattr(player, name) for name in ("name", "email", "phone", "number")}
    initial["rating"] = str(player.start_rating).removesuffix(".0")
    form = (DetailsForm if access.has(Power.ORGANISE) else OwnDetailsForm)(post_data(request), initial=initial)
    if form.is_valid():
        with refusals_as_form_errors(form):
            return redirect(details.change_player(request.user, player, **form.cleaned_data))
    unclaimed = not (player.user or player.bot or player.anonymous)
    link = absolute_url(request, invitations.invitation_path(player)) if unclaimed else None
    return render_club_page(request, access, "overview/players/manage.html", player=player, form=form, link=link)


@login_required
def merge_duplicate(request: SignedInRequest, player_id: int) -> HttpResponse:
    """Ask which player is the duplicate, preview the merge on a GET, and make the merge on a POST."""
    kept = players.find_player(player_id)
    access = require(request.user, kept.club, Power.ORGANISE)
    form = forms.Form(post_data(request) or request.GET or None)
    others = duplicates.merge_candidates(kept)
    form.fields["duplicate"] = row_choice_field(others, label="The other record")
    comparison = []
    if form.is_valid():
        with refusals_as_form_errors(form):
            duplicate = form.cleaned_data["duplicate"]
            if request.method == "POST":
                merge_players(request.user, kept, duplicate)
                messages.success(request, f"{duplicate} has been merged into {kept}.")
                return redirect(kept)
            duplicates.validate_merge(kept, duplicate)
            comparison = [(player, label, _result_count(player)) for player, label in with_labels([kept, duplicate])]
    similar = [] if comparison else with_labels(duplicates.likely_duplicates(kept)[:5])
    context = {"player": kept, "form": form, "comparison": comparison, "similar": similar}
    return render_club_page(request, access, "overview/players/merge.html", **context)


@login_required
@require_GET
def download_data(request: SignedInRequest, player_id: int) -> HttpResponse:
    player = players.find_player(player_id)
    data = privacy.export_player_data(request.user, player)
    response = JsonResponse(data, json_dumps_params={"indent": 1, "ensure_ascii": False})
    response["Content-Disposition"] = str(content_disposition_header(True, f"{slugify(player.name) or 'player'}.json"))
    return response


@login_required
def anonymise(request: SignedInRequest, player_id: int) -> HttpResponse:
    player = players.find_player(player_id)
    access = players.require_own_or_organiser(request.user, player)
    if request.method == "POST":
        with conflict_as_message(request):
            renamed = privacy.anonymise(request.user, player, request.POST.get("seen"))
            messages.success(request, f"The player is now anonymous, and is listed as “{renamed}”.")
            return redirect("overview:home") if player.user == request.user else redirect(renamed)
    context = {"player": player, "label": labels([player])[0], "seen": privacy.player_fingerprint(player)}
    return render_club_page(request, access, "overview/players/anonymise.html", **context)


def _result_count(player: Player) -> int:
    return Result.objects.filter(status=Result.Status.STANDS, sides__appearances__player=player).count()
