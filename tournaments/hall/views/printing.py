"""The printable sheets, each of which is a row of `LAYOUTS` and a template in `templates/tournaments/hall/paper/`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from core.errors import Conflict
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs import private_links
from tournaments.clubs.namesakes import labels
from tournaments.clubs.permissions import Power
from tournaments.clubs.phone_address import PhoneAddress
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions import layout
from tournaments.competitions.setup import open_competition
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import placings
from tournaments.hall import pagination
from tournaments.hall.floor import Floor
from tournaments.models import Competition, Hall, Player, Single
from tournaments.pairing.table_queue import Block
from tournaments.results.prize_lists import prize_lists
from tournaments.results.table_cards import pairs
from tournaments.results.table_cards.tally import has_table_cards, is_for_teams

#: The least and the most rows on a blank match card.
_CARD_ROW_LIMITS = (5, 22)
#: A slip has a box for each game, or for each hand, only if a match has at most this many.
_MAX_SLIP_GAMES, _MAX_SLIP_HANDS = 7, 12
#: A sheet holds 16 opening matches only if no name is longer than this, which is two lines of its box.
_MAX_DENSE_NAME_LENGTH = 44
_PRIZE_PLACES = 10


def _bracket(request: HttpRequest, competition: Competition) -> dict[str, Any]:
    snapshot = Snapshot(competition)
    max_matches = 16 if all(len(entry.name) <= _MAX_DENSE_NAME_LENGTH for entry in snapshot.entries.values()) else 8
    return {"items": list(pagination.bracket_pages(snapshot, max_matches, 4))}


def _by_table(request: HttpRequest, competition: Competition) -> dict[str, Any]:
    floor = _load_floor(competition)
    return {"items": floor.pairings, "floor": floor}


def _by_name(request: HttpRequest, competition: Competition) -> dict[str, Any]:
    floor = _load_floor(competition)
    return {"items": floor.whereabouts, "floor": floor, "partners": floor.has_partners}


def _slips(request: HttpRequest, competition: Competition) -> dict[str, Any]:
    address, games = PhoneAddress(request), _max_games(competition)
    pairings = _load_floor(competition).pairings
    slips = [(match, table, address.url(reverse("hall:slip", args=[match.pk]))) for match, table in pairings]
    most = _MAX_SLIP_HANDS if competition.match_rule.is_hands else _MAX_SLIP_GAMES
    return {"items": slips, "address": address, "games": range(1, games + 1) if games <= most else ()}


def _table_cards(request: HttpRequest, competition: Competition) -> dict[str, Any]:
    address, pairings = PhoneAddress(request), _load_floor(competition).pairings
    seated = pairs.current_pairs_of([match for match, _ in pairings]) if has_table_cards(competition) else {}
    cards = [
        (match, _table_name(block, number), players, address.url(reverse("hall:table-slip", args=[match.pk, number])))
        for match, block in pairings
        for number, players in seated.get(match.pk, {}).items()
    ]
    return {"items": cards, "address": address}


def _table_name(block: Block | None, number: int) -> str:
    """Return the heading of a table's card. A match that has not been called leaves room for the hall's number."""
    return f"Table {block.table_for(number)}" if block else f"Card {number}, table ____"


def _prize_lists(request: HttpRequest, competition: Competition) -> dict[str, Any]:
    return {"items": [(each, each.down_to(_PRIZE_PLACES)) for each in prize_lists([competition])]}


def _standings(request: HttpRequest, competition: Competition) -> dict[str, Any]:
    snapshot = Snapshot(competition)
    if not snapshot.stages:
        return {"items": []}
    tables = list(pagination.standings_tables(snapshot))
    has_knockout = any(stage.is_knockout and snapshot.entries_in(stage) for stage in snapshot.stages)
    places = placings.overall_placings(snapshot) if has_knockout else []
    columns = layout.table_columns(competition.scheme.rank_by or ())
    return {"items": tables or places, "tables": tables, "places": places, "columns": columns}


def _card(request: HttpRequest, competition: Competition) -> dict[str, Any]:
    rows = max(_CARD_ROW_LIMITS[0], min(_max_games(competition), _CARD_ROW_LIMITS[1]))
    rows = competition.match_length if competition.match_rule.is_hands else rows
    has_bids = competition.rules.get("trumps_by") == "auction"
    return {"items": range(1, rows + 1), "sides": range(_count_sides(competition)), "has_bids": has_bids}


def _links(request: SignedInRequest, competition: Competition) -> dict[str, Any]:
    address = PhoneAddress(request)
    alone = Single.objects.filter(hall=competition.pk).values("player")
    expected = Q(pk__in=competition.entries.values("players")) | Q(pk__in=alone)
    people = list(Player.objects.filter(expected, bot="", anonymous=False)) if address.origin else []
    links = map(address.url, private_links.hand_out(request.user, people))
    return {"items": list(zip(labels(people), links, strict=True)), "address": address}


def _load_floor(competition: Competition) -> Floor:
    """Return the event's floor. Without a hall it has no tables, and the sheets leave a space for their numbers."""
    return Floor(Hall.objects.filter(competition=competition).first() or Hall(pk=competition.pk, tables=0))


def _count_sides(competition: Competition) -> int:
    return 3 if competition.format == Competition.Format.THREE_HANDED else 2


def _max_games(competition: Competition) -> int:
    """Return the most games or hands that a match can last, or a full card's worth for a timed match."""
    rule = competition.match_rule
    if rule.is_race:
        return _count_sides(competition) * (rule.full_score - 1) + 1
    return _CARD_ROW_LIMITS[1] if rule.kind == "timed" else rule.length


class PrintLayout(NamedTuple):
    title: str
    #: Returns the template's context. There is nothing to print if `items` is empty.
    content: Callable[[SignedInRequest, Competition], dict[str, Any]]
    power: Power = Power.SCORE
    #: Returns whether the sheet is offered for an event.
    suits: Callable[[Competition], bool] = lambda competition: True


LAYOUTS = {
    "bracket": PrintLayout("Bracket", _bracket),
    "tables": PrintLayout("Pairings by table", _by_table),
    "names": PrintLayout("Pairings by name", _by_name),
    "slips": PrintLayout("Score slips", _slips),
    "table-cards": PrintLayout("A card for each table", _table_cards, suits=has_table_cards),
    "standings": PrintLayout("Standings", _standings),
    "prize-lists": PrintLayout("Prize lists", _prize_lists, suits=is_for_teams),
    "card": PrintLayout("Blank match card", _card),
    "links": PrintLayout("Players’ links", _links, Power.ORGANISE),
}


@login_required
def print_page(request: SignedInRequest, competition_id: int, name: str) -> HttpResponse:
    chosen = LAYOUTS[name]
    access, competition = open_competition(request.user, competition_id, chosen.power)
    if competition.is_duplicate:
        raise Conflict("A duplicate is played online, so it has no papers. Its standings are on its own page.")
    offered = {
        key: other.title for key, other in LAYOUTS.items() if access.has(other.power) and other.suits(competition)
    }
    context = {"competition": competition, "name": name, "title": chosen.title, "layouts": offered}
    context |= chosen.content(request, competition)
    return render_club_page(request, access, "tournaments/hall/paper.html", **context)


@login_required
@require_POST
def choose_address(request: SignedInRequest) -> HttpResponse:
    """Choose which of the machine's network addresses goes into the QR codes that this browser is shown."""
    PhoneAddress(request).choose(request.POST.get("host", ""))
    back = request.POST.get("next", "")
    return redirect(back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else "overview:home")
