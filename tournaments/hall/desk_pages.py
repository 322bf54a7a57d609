"""The volunteer's two pages: the desk before the draw, and the board after it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from tournaments.clubs.names import name_key
from tournaments.clubs.permissions import Power
from tournaments.clubs.rendering import club_page
from tournaments.competitions.entries import find_entry
from tournaments.competitions.setup import open_competition
from tournaments.errors import Conflict, Invalid
from tournaments.hall import desk, tables
from tournaments.hall.floor import Floor
from tournaments.hall.forms import HallForm, PinForm, WalkInForm
from tournaments.models import Competition, Entry, Hall, User
from tournaments.web.forms import SignedInRequest, posted, showing_refusals


@login_required
def settings_page(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = open_competition(request.user, competition_id, Power.ORGANISE)
    had = Hall.objects.filter(competition=competition).values("tables", "minutes", "check_in_open").first()
    form = HallForm(posted(request), initial=dict(had or {}))
    if form.is_valid():
        with showing_refusals(form):
            desk.set_up(request.user, competition, **form.cleaned_data)
            return redirect("desk" if competition.state == Competition.State.DRAFT else "board", competition.pk)
    intro = "Each match is called to the next free table as soon as both its sides are known."
    context = {"competition": competition, "title": "Run it in a hall", "intro": intro}
    return club_page(request, access, "competitions/simple_form.html", form=form, **context)


@login_required
def desk_page(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = open_competition(request.user, competition_id, Power.SCORE)
    if not Hall.objects.filter(competition=competition).exists():
        return redirect("hall-settings", competition.pk)
    hall, form = desk.hall_of(competition), WalkInForm(posted(request))
    if form.is_valid():
        with showing_refusals(form):
            added = desk.walk_in(request.user, competition, form.cleaned_data["names"], form.cleaned_data["paid"])
            where = (
                "is waiting for a partner"
                if not isinstance(added, Entry)
                else "is on the waiting list"
                if added.waiting
                else "is in"
            )
            messages.success(request, f"{added} {where}.")
            return redirect(request.path)
    entries = sorted(competition.entries.prefetch_related("players"), key=lambda entry: name_key(entry.name))
    return club_page(
        request,
        access,
        "hall/desk.html",
        competition=competition,
        hall=hall,
        form=form,
        entries=entries,
        here=sum(entry.checked_in for entry in entries),
        paid=sum(entry.paid for entry in entries),
        absent=[entry for entry in entries if not entry.checked_in],
        singles=desk.singles(hall),
        paid_alone=set(hall.singles.filter(paid=True).values_list("player", flat=True)),
        known=access.club.players.filter(bot="", anonymous=False).values_list("name", flat=True)[:2000],
    )


@login_required
def board(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = open_competition(request.user, competition_id, Power.SCORE)
    if competition.state == Competition.State.DRAFT or not Hall.objects.filter(competition=competition).exists():
        return redirect("desk", competition.pk)
    hall = desk.hall_of(competition)
    return club_page(request, access, "hall/board.html", competition=competition, hall=hall, floor=Floor(hall))


@login_required
@require_POST
def mark(request: SignedInRequest, entry_id: int) -> HttpResponse:
    entry = find_entry(entry_id)
    desk.mark(
        request.user,
        entry,
        **{name: request.POST[name] == "yes" for name in ("checked_in", "paid") if name in request.POST},
    )
    return redirect("desk", entry.competition_id)


@login_required
@require_POST
def pin(request: SignedInRequest, entry_id: int) -> HttpResponse:
    entry, form = find_entry(entry_id), PinForm(request.POST)
    tables.pin(request.user, entry, form.cleaned_data["table"] if form.is_valid() else 0)
    return redirect("desk", entry.competition_id)


@login_required
@require_POST
def step(request: SignedInRequest, competition_id: int, name: str) -> HttpResponse:
    """One of the single buttons of the desk or the board."""
    competition = open_competition(request.user, competition_id, Power.ORGANISE)[1]
    try:
        return _take(request, request.user, competition, name)
    except (Conflict, Invalid) as refusal:
        messages.error(request, refusal.message)
        return redirect("desk", competition.pk)


def _take(request: SignedInRequest, user: User, competition: Competition, name: str) -> HttpResponse:
    if name == "partners":
        messages.success(request, f"Drawn together: {'; '.join(map(str, desk.draw_partners(user, competition)))}.")
    elif name == "remove-single":
        desk.remove_single(
            user, competition, next((int(key) for key in request.POST if key.isdecimal() and len(key) < 16), 0)
        )
    elif name == "draw":
        desk.close_desk(user, competition)
        return redirect("draft", competition.pk)
    elif name == "again":
        return redirect("desk", desk.same_again(user, competition).pk)
    else:
        tables.hold(user, competition, name == "hold")
        return redirect("board", competition.pk)
    return redirect("desk", competition.pk)
