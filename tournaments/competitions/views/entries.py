"""Views that list, add, change, withdraw and penalise a competition's entries."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Access, Power, acts_for, find, require
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions import setup
from tournaments.competitions.entries import partners, registration, replacement, seed_order, withdrawals
from tournaments.competitions.forms import entries
from tournaments.competitions.progress import organiser_changes
from tournaments.competitions.views.entry_requests import front_door_context
from tournaments.competitions.views.interrupt_question import asks_before_interrupting, wants_interrupt
from tournaments.competitions.views.later_question import asks_about_later, posted_later
from tournaments.models import Competition, Deduction


def entry_list(request: HttpRequest, access: Access, competition: Competition, context: dict[str, Any]) -> HttpResponse:
    """Show the entries and take new ones. This is a competition's whole page before the draw, and one tab after."""
    form = _entry_form(request, access, competition) if registration.can_enter(access.user, competition) else None
    if access.user and form and form.is_valid():
        with refusals_as_form_errors(form), transaction.atomic():
            for arguments in form.entries():
                registration.enter(access.user, competition, **arguments, interrupt=wants_interrupt(request))
            return redirect(_entries_url(competition))
    listed = seed_order.order_entries(competition)
    listed += competition.entries.filter(waiting=True).prefetch_related("players")
    ratings = seed_order.entry_ratings(competition, listed)
    own = competition.entries.filter(players__user=access.user) if access.user else []
    if competition.state == Competition.State.DRAFT:
        context |= front_door_context(access, competition) | {"own_entry": next(iter(own), None)}
    own_ids = {entry.pk for entry in own if acts_for(access.user, entry)}
    context |= {"competition": competition, "form": form, "entries": [], "waiting": [], "absent": []}
    for entry in listed:
        section = "absent" if entry.absent else "waiting" if entry.waiting else "entries"
        context[section].append((entry, ratings[entry.pk], entry.pk in own_ids, withdrawals.entry_fingerprint(entry)))
    return render_club_page(request, access, "tournaments/competitions/entries.html", **context)


@login_required
@require_POST
def set_entry_open(request: SignedInRequest, competition_id: int) -> HttpResponse:
    _, competition = setup.open_competition(request.user, competition_id)
    registration.set_entry_open(request.user, competition, request.POST.get("to") == "open")
    return redirect(competition)


@login_required
@require_POST
@asks_before_interrupting
def withdraw(request: SignedInRequest, entry_id: int) -> HttpResponse:
    entry = registration.find_entry(entry_id)
    withdrawals.withdraw(request.user, entry, interrupt=wants_interrupt(request), seen=request.POST.get("seen"))
    return redirect(_entries_url(entry.competition))


@login_required
@require_POST
@asks_about_later
@asks_before_interrupting
def bring_in(request: SignedInRequest, entry_id: int) -> HttpResponse:
    """Admit an entry from the waiting list, or reinstate one that withdrew."""
    entry = registration.find_entry(entry_id)
    if entry.waiting:
        registration.admit(request.user, entry, interrupt=wants_interrupt(request))
    else:
        withdrawals.reinstate(request.user, entry, posted_later(request))
    return redirect(_entries_url(entry.competition))


@login_required
@asks_about_later
@asks_before_interrupting
def change_entry(request: SignedInRequest, entry_id: int) -> HttpResponse:
    """Rename an entry, or give its place to another."""
    entry, user = registration.find_entry(entry_id), request.user
    competition, renaming = entry.competition, "renaming" in request.POST
    access = require(user, competition.club, Power.ORGANISE)
    form = entries.RenameForm(post_data(request) if renaming else None, entry)
    newcomer = entries.ReplacementForm(None if renaming else post_data(request), entry)
    if form.is_valid():
        with refusals_as_form_errors(form):
            replacement.rename_entry(user, entry, form.cleaned_data["name"])
            return redirect(_entries_url(competition))
    if newcomer.is_valid():
        with refusals_as_form_errors(newcomer):
            later, interrupt, seen = posted_later(request), wants_interrupt(request), request.POST.get("seen")
            replacement.replace_entry(user, entry, **newcomer.newcomer(), later=later, interrupt=interrupt, seen=seen)
            return redirect(_entries_url(competition))
    can_replace = newcomer.is_bound or not (entry.waiting or replacement.has_played(entry))
    context = {"competition": competition, "entry": entry, "title": entry.name, "submit": "Rename", "form": form}
    context |= {"replacement": newcomer if can_replace else None, "seen": withdrawals.entry_fingerprint(entry)}
    return render_club_page(request, access, "tournaments/competitions/change_entry.html", **context)


@login_required
@asks_about_later
def deduct(request: SignedInRequest, entry_id: int) -> HttpResponse:
    entry = registration.find_entry(entry_id)
    form = entries.DeductionForm(post_data(request), entry.competition.scheme)
    access = require(request.user, entry.competition.club, Power.ORGANISE)
    if form.is_valid():
        with refusals_as_form_errors(form):
            organiser_changes.deduct_points(request.user, entry, **form.cleaned_data, later=posted_later(request))
            return redirect(f"{entry.competition.get_absolute_url()}?view=table")
    context = {"competition": entry.competition, "title": f"Deduct from {entry}", "submit": "Deduct them"}
    return render_club_page(request, access, "tournaments/competitions/simple_form.html", form=form, **context)


@login_required
@require_POST
@asks_about_later
def restore_points(request: SignedInRequest, deduction_id: int) -> HttpResponse:
    deduction = find(Deduction.objects.all(), pk=deduction_id)
    organiser_changes.restore_points(request.user, deduction, posted_later(request))
    return redirect(f"{deduction.entry.competition.get_absolute_url()}?view=table")


def _entries_url(competition: Competition) -> str:
    return competition.get_absolute_url() + ("" if competition.state == Competition.State.DRAFT else "?view=entries")


def _entry_form(request: HttpRequest, access: Access, competition: Competition) -> entries.EntryForm | None:
    """Return the entry form that suits the competition, or None if this user has nobody left to enter."""
    organising, data = access.has(Power.ORGANISE), post_data(request)
    if competition.entry_kind == Competition.EntryKind.TEAM:
        teams = access.club.teams.exclude(entries__competition=competition)
        captained = list(teams if organising else teams.filter(captain__user=access.user))
        return entries.TeamsEntryForm(data, captained, organising) if captained or organising else None
    free = list(access.club.players.exclude(entries__competition=competition))
    allowed = [player for player in free if organising or (access.user and player.user_id == access.user.pk)]
    if not allowed:
        return None
    if partners.is_for_pairs(competition):
        return entries.PairEntryForm(data, allowed, free)
    form = entries.PlayersEntryForm(data, allowed)
    form.initial = {} if organising else {"players": [allowed[0].pk]}
    return form
