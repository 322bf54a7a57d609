"""Founding a club, its settings, members and log, and a person's own account."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from tournaments.clubs import founding, invitations, roles
from tournaments.clubs.forms import ClubForm, FoundingForm, NameForm, RoleForm
from tournaments.clubs.permissions import Power, find, may_found_clubs, open_club
from tournaments.clubs.rendering import absolute_url, club_page
from tournaments.errors import Conflict, Invalid
from tournaments.models import Role
from tournaments.web.forms import SignedInRequest, posted, showing_refusals


@login_required
def account(request: SignedInRequest) -> HttpResponse:
    form = NameForm(posted(request), initial={"name": str(request.user)})
    if form.is_valid():
        request.user.name = form.cleaned_data["name"]
        request.user.save(update_fields=["name"])
        messages.success(request, "Your name is saved.")
        return redirect("account")
    return render(request, "account/account.html", {"form": form})


@login_required
def found_club(request: SignedInRequest) -> HttpResponse:
    form = FoundingForm(posted(request))
    if form.is_valid():
        with showing_refusals(form):
            return redirect(founding.found_club(request.user, **form.cleaned_data))
    return render(request, "clubs/found.html", {"form": form, "allowed": may_found_clubs(request.user)})


@login_required
def club_settings(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.OWN)
    form = ClubForm(posted(request), initial={name: getattr(access.club, name) for name in ClubForm.base_fields})
    if form.is_valid():
        with showing_refusals(form):
            founding.update_club(request.user, access.club, **form.cleaned_data)
            messages.success(request, "The settings are saved.")
            return redirect(access.club)
    return club_page(request, access, "clubs/settings.html", form=form)


@login_required
def members(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.PLAY)
    memberships = sorted(
        access.club.memberships.select_related("user"), key=lambda each: (-Role.values.index(each.role), str(each.user))
    )
    link = absolute_url(request, invitations.invitation_path(access.club)) if access.has(Power.ORGANISE) else None
    players = list(access.club.players.filter(bot="", anonymous=False))
    context = {"claimed": {player.user_id for player in players}, "unclaimed": [p for p in players if not p.user_id]}
    return club_page(
        request, access, "clubs/members.html", memberships=memberships, roles=Role.choices, link=link, **context
    )


@login_required
@require_POST
def link_member(request: SignedInRequest, slug: str, membership_id: int) -> HttpResponse:
    club = open_club(request.user, slug, Power.ORGANISE).club
    player = next((each for each in club.players.filter(user=None) if str(each.pk) == request.POST.get("player")), None)
    if player is None:
        raise Invalid("Choose a player who has no account.")
    invitations.link_member(request.user, player, find(club.memberships.all(), pk=membership_id).user)
    return redirect("members", slug)


@login_required
@require_POST
def set_role(request: SignedInRequest, slug: str, membership_id: int) -> HttpResponse:
    club, form = open_club(request.user, slug, Power.OWN).club, RoleForm(request.POST)
    if not form.is_valid():
        raise Invalid("Choose one of the four roles.")
    try:
        membership = roles.set_role(request.user, club, membership_id, form.cleaned_data["role"])
        messages.success(request, f"The role of {membership.user} is now {membership.role}.")
    except Conflict as refusal:
        messages.error(request, refusal.message)
    return redirect("members", slug)


@login_required
@require_POST
def remove_member(request: SignedInRequest, slug: str, membership_id: int) -> HttpResponse:
    club = open_club(request.user, slug).club
    roles.remove_member(request.user, club, membership_id)
    return redirect("members", slug) if club.memberships.filter(user=request.user).exists() else redirect("home")


@login_required
@require_POST
def replace_joining_link(request: SignedInRequest, slug: str) -> HttpResponse:
    invitations.revoke_invitation(request.user, open_club(request.user, slug).club)
    messages.success(request, "The old link no longer works. Here is the new one.")
    return redirect("members", slug)


@login_required
def audit_log(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.SCORE)
    page = Paginator(access.club.audit_entries.select_related("actor"), 50).get_page(request.GET.get("page"))
    return club_page(request, access, "clubs/log.html", page=page)
