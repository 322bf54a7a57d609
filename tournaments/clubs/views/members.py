"""The page of a club's members, and its buttons for roles, players, removal and readmission."""

import re

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.errors import Invalid
from core.forms import conflict_as_message
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs import claims, invitations, roles
from tournaments.clubs.forms import RoleForm
from tournaments.clubs.namesakes import with_labels
from tournaments.clubs.permissions import Power, find, open_club
from tournaments.clubs.views.rendering import absolute_url, render_club_page
from tournaments.models import JoinRequest, Role
from tournaments.models.collation import sort_key


@login_required
def members(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.PLAY)
    club, is_organiser = access.club, access.has(Power.ORGANISE)
    memberships = club.memberships.select_related("user").annotate(links=Count("links_seen")).order_by("pk")
    banned = club.join_requests.filter(state=JoinRequest.State.BANNED).values("user")
    return render_club_page(
        request,
        access,
        "tournaments/clubs/members.html",
        memberships=sorted(memberships, key=lambda member: (-Role.values.index(member.role), sort_key(member.user))),
        roles=Role.choices,
        claimed=set(club.players.exclude(user=None).values_list("user", flat=True)),
        unclaimed=with_labels(claims.unclaimed_players(club)) if is_organiser else [],
        removed=roles.barred_members(club).exclude(user__in=banned).select_related("user") if is_organiser else [],
        link=absolute_url(request, invitations.invitation_path(club)) if is_organiser else None,
    )


@login_required
@require_POST
def link_member(request: SignedInRequest, slug: str, membership_id: int) -> HttpResponse:
    club, chosen = open_club(request.user, slug, Power.ORGANISE).club, request.POST.get("player", "")
    with conflict_as_message(request):
        player = claims.link_member(request.user, club, membership_id, parse_player_id(chosen))
        messages.success(request, f"{player} can now enter events and play.")
    return redirect("clubs:members", slug)


@login_required
@require_POST
def set_role(request: SignedInRequest, slug: str, membership_id: int) -> HttpResponse:
    """Change a member's role. Demoting an organiser replaces links that other people use, so the page asks first."""
    access, form = open_club(request.user, slug, Power.OWN), RoleForm(request.POST)
    if not form.is_valid():
        raise Invalid("Choose one of the four roles.")
    role, membership = form.cleaned_data["role"], find(access.club.memberships.all(), pk=membership_id)
    if "ask" in request.POST and roles.is_organiser(membership) and role in (Role.MEMBER, Role.SCORER):
        context = {"membership": membership, "role": role, "links": membership.links_seen.count()}
        return render_club_page(
            request, access, "tournaments/clubs/demote.html", seen=request.POST.get("seen", ""), **context
        )
    with conflict_as_message(request):
        membership = roles.set_role(request.user, access.club, membership_id, role, request.POST.get("seen"))
        messages.success(request, f"The role of {membership.user} is now {membership.role}.")
    return redirect("clubs:members", slug)


@login_required
@require_POST
def remove_member(request: SignedInRequest, slug: str, membership_id: int) -> HttpResponse:
    club = open_club(request.user, slug).club
    with conflict_as_message(request):
        user = roles.remove_member(request.user, club, membership_id, request.POST.get("seen"))
        if user == request.user:
            messages.success(request, f"You have left {club}.")
            return redirect("overview:home")
        messages.success(request, f"{user} is no longer a member. The joining link has been replaced.")
    return redirect("clubs:members", slug)


@login_required
@require_POST
def let_back(request: SignedInRequest, slug: str, former_member_id: int) -> HttpResponse:
    with conflict_as_message(request):
        membership = roles.readmit_member(request.user, open_club(request.user, slug).club, former_member_id)
        messages.success(request, f"{membership.user} is a member again.")
    return redirect("clubs:members", slug)


@login_required
@require_POST
def replace_joining_link(request: SignedInRequest, slug: str) -> HttpResponse:
    with conflict_as_message(request):
        invitations.revoke_invitation(request.user, open_club(request.user, slug).club, seen=request.POST.get("seen"))
        messages.success(request, "The old link no longer works. Here is the new one.")
    return redirect("clubs:members", slug)


def parse_player_id(text: str) -> int | None:
    """Return the id of the player whom an organiser chose for a member, or None for a new player."""
    if not re.fullmatch(r"new|[0-9]{1,18}", text):
        raise Invalid("Choose a player who has no account.")
    return None if text == "new" else int(text)
