"""These views get a person into a game: the lobby, a new table, a guest's seat and a rematch."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

import engine
from core.errors import Forbidden, Invalid
from core.forms import post_data, refusals_as_form_errors
from games.forms import GuestForm, TableForm
from games.matchmaking import seeks
from games.models import Table
from games.play import participants
from games.play.table_state import get_visible_table
from games.tables import capacity, casual, links, lobby, seats
from games.views.admission import admit_person, origin_of, require_host, spend_rate_limit
from tournaments.clubs.permissions import Power, joined_clubs, open_club


def show_lobby(request: HttpRequest) -> HttpResponse:
    person = participants.from_request(request)

    def describe(tables: QuerySet[Table]) -> list[lobby.TableListing]:
        return lobby.describe_tables(person, tables.prefetch_related("club"))

    own = sorted(describe(lobby.own_tables(person)), key=lobby.by_urgency)
    to_continue = [links.link_to(listing) for listing in own[:1] if listing.has_begun]
    waiting = seeks.count_waiting(person) if person.may_host else []
    context = {
        "calls": to_continue + (links.challenge_links(person.user) if person.user else []),
        "waiting": [(name, engine.PRESETS[name], count) for name, count in waiting],
        "may_host": person.may_host,
        "is_full": not capacity.has_room_for_casual(),
        "clubs": joined_clubs(person.user) if person.user else [],
        "regions": engine.presets_by_region(),
        "own": own[len(to_continue) :],
        "to_join": describe(lobby.joinable_tables(person)),
        "to_watch": describe(lobby.watchable_tables(person)),
        "finished": lobby.finished_games(person),
    }
    return render(request, "games/lobby.html", context)


@require_POST
def play_now(request: HttpRequest) -> HttpResponse:
    preset = request.POST.get("preset", "all-fours")
    if preset not in engine.PRESETS:
        raise Invalid("There is no such game.")
    require_host(request)
    return redirect(casual.play_against_bots(admit_person(request), preset, origin_of(request)))


def new_table(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    person = participants.from_request(request)
    access = open_club(person.user, slug, Power.PLAY) if slug else None
    club = access.club if access else None
    require_host(request)
    form = TableForm(post_data(request), request.GET, person, club)
    if form.is_valid():
        with refusals_as_form_errors(form):
            settings, host = form.table_settings(), admit_person(request, form.cleaned_data.get("name", ""))
            return redirect(casual.host_table(host, settings, origin_of(request)))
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
            seats.sit(table.pk, admit_person(request, form.cleaned_data["name"]), number)
            return redirect(table)
    return render(request, "games/join.html", {"form": form, "table": table})


def rematch(request: HttpRequest, code: str) -> HttpResponse:
    person = participants.from_request(request)
    table = get_visible_table(person, code)
    if request.method != "POST":
        return redirect(table)
    spend_rate_limit(request)
    return redirect(casual.open_rematch(table.pk, person, origin_of(request)))
