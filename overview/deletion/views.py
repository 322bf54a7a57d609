from zoneinfo import ZoneInfo

from allauth.account.adapter import get_adapter
from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from core.forms import conflict_as_message, refusals_as_form_errors
from overview.deletion import accounts, archive, clubs
from tournaments.accounts.forms import PasswordCheckForm
from tournaments.accounts.requests import SignedInRequest
from tournaments.models import Competition
from tournaments.models.hosting import club_is_open


class DeleteAccountForm(PasswordCheckForm):
    always_asks = True
    name = forms.ChoiceField(
        label="Your name on those results",
        choices=[("erase", "Erase it, and show “Former player”"), ("keep", "Leave it, and my details, with my clubs")],
        initial="erase",
        widget=forms.RadioSelect,
    )


@login_required
def delete_club(request: SignedInRequest, slug: str) -> HttpResponse:
    club = clubs.open_as_owner(request.user, slug)
    if request.method == "POST":
        clubs.delete_club(request.user, club)
        return redirect("deletion:club", slug)
    context = {
        "subject": club,
        "grace": clubs.GRACE,
        "is_too_late": clubs.is_past_grace(club),
        "result_count": club.results.count(),
        "running": club.competitions.filter(state=Competition.State.RUNNING)[:5],
    }
    with timezone.override(ZoneInfo(club.time_zone)):
        return render(request, f"overview/deletion/{'deleted_club' if club.purge_at else 'club'}.html", context)


@require_POST
@login_required
def take_back(request: SignedInRequest, slug: str) -> HttpResponse:
    club = clubs.open_as_owner(request.user, slug)
    with conflict_as_message(request):
        clubs.take_back(request.user, club)
        messages.success(request, f"{club} is back, as it was.")
    return redirect("overview:home" if club.is_closed else club)


@never_cache
@require_GET
@login_required
def download_club(request: SignedInRequest, slug: str) -> HttpResponse:
    content = archive.write_archive(request.user, clubs.open_as_owner(request.user, slug))
    headers = {"Content-Disposition": content_disposition_header(True, f"{slug}.zip")}
    return HttpResponse(content, "application/zip", headers=headers)


@login_required
def delete_account(request: SignedInRequest) -> HttpResponse:
    user, form = request.user, DeleteAccountForm(request)
    if not (players := list(accounts.own_players(user))):
        del form.fields["name"]
    if form.is_valid():
        with refusals_as_form_errors(form):
            accounts.delete_account(user, erase_name=form.cleaned_data.get("name") != "keep")
            get_adapter().logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("overview:home")
    context = {
        "form": form,
        "obstacles": accounts.find_obstacles(user),
        "players": players,
        "downloads": user.players.filter(club_is_open("club")).select_related("club"),
        "entered": accounts.unfinished_competitions(user).filter(club_is_open("club")),
        "deleted_clubs": accounts.solely_owned_clubs(user).exclude(purge_at=None),
    }
    return render(request, "overview/deletion/account.html", context)
