"""These views get a person into a game: the lobby, a new table, a guest's seat and a rematch."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

import engine
from core.errors import Forbidden, Invalid
from core.forms import post_data, refusals_as_form_errors
from core.rate_limits import network_key
from games import rate_limits
from games.forms import GuestForm, TableForm
from games.play import participants
from games.play.table_state import get_visible_table
from games.tables import capacity, casual, lobby, seats
from tournaments.clubs.permissions import Power, open_club
from tournaments.models import Club


def show_lobby(request: HttpRequest) -> HttpResponse:
    person = participants.from_request(request)
    context = {
        "may_host": person.may_host,
        "is_full": not capacity.has_room_for_casual(),
        "clubs": Club.objects.filter(memberships__user=person.user) if person.user else [],
        "presets": engine.PRESETS,
        "own": sorted(
            lobby.describe_tables(person, lobby.own_tables(person)), key=lambda listing: not listing.own_turn
        ),
        "to_join": lobby.describe_tables(person, lobby.joinable_tables(person)),
        "to_watch": lobby.describe_tables(person, lobby.watchable_tables(person)),
        "finished": lobby.finished_games(person),
    }
    return render(request, "games/lobby.html", context)


@require_POST
def play_now(request: HttpRequest) -> HttpResponse:
    preset = request.POST.get("preset", "all-fours")
    if preset not in engine.PRESETS:
        raise Invalid("There is no such game.")
    _require_host(request)
    return redirect(casual.play_against_bots(_admit_person(request), preset, _origin(request)))


def new_table(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    person = participants.from_request(request)
    access = open_club(person.user, slug, Power.PLAY) if slug else None
    club = access.club if access else None
    _require_host(request)
    form = TableForm(post_data(request), request.GET, person, club)
    if form.is_valid():
        with refusals_as_form_errors(form):
            settings, host = form.table_settings(), _admit_person(request, form.cleaned_data.get("name", ""))
            return redirect(casual.host_table(host, settings, _origin(request)))
    return render(request, "games/new_table.html", {"form": form, "club": club, "access": access})


def join(request: HttpRequest, code: str, number: int) -> HttpResponse:
    """Ask a guest for a name and seat them. A signed-in user takes a seat over the table's socket instead."""
    person = participants.from_request(request)
    table = get_visible_table(person, code)
    seated = table.seats.filter(person.seats).exists()
    if person.user or seated or (request.method != "POST" and not seats.is_seat_open(table, number)):
        return redirect(table)
    if table.club:
        raise Forbidden("Sign in to sit at a club's table.")
    form = GuestForm(post_data(request), person)
    if form.is_valid():
        with refusals_as_form_errors(form):
            seats.sit(table.pk, _admit_person(request, form.cleaned_data["name"]), number)
            return redirect(table)
    return render(request, "games/join.html", {"form": form, "table": table})


def rematch(request: HttpRequest, code: str) -> HttpResponse:
    person = participants.from_request(request)
    table = get_visible_table(person, code)
    if request.method != "POST":
        return redirect(table)
    _spend_rate_limit(request)
    return redirect(casual.open_rematch(table.pk, person, _origin(request)))


def _require_host(request: HttpRequest) -> None:
    if not participants.from_request(request).may_host:
        raise Forbidden("Sign in to start a game.")


def _admit_person(request: HttpRequest, name: str = "") -> participants.Person:
    """Count the request against the rate limit, and return who made it. A visitor with no account becomes a guest."""
    _spend_rate_limit(request)
    return participants.from_request_or_new_guest(request, name)


def _spend_rate_limit(request: HttpRequest) -> None:
    if request.user.is_authenticated:
        rate_limits.NEW_TABLES.spend(str(request.user.pk))
    else:
        rate_limits.GUEST_SEATS.spend(_origin(request))


def _origin(request: HttpRequest) -> str:
    return capacity.hash_network(network_key(request.META.get("REMOTE_ADDR", "")))
