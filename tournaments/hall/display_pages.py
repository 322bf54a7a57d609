"""The big screen, and everything that is printed."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from tournaments.clubs import private_links
from tournaments.clubs.permissions import Power
from tournaments.clubs.rendering import club_page
from tournaments.competitions import layout, standings
from tournaments.competitions.setup import open_competition
from tournaments.competitions.sheet import Sheet
from tournaments.hall import desk, sheets
from tournaments.hall.floor import Floor
from tournaments.models import Competition, Hall, Player
from tournaments.web.forms import SignedInRequest, visitor
from tournaments.web.phone_links import PhoneAddress

LAYOUTS = {
    "bracket": "Bracket",
    "tables": "Pairings by table",
    "names": "Pairings by name",
    "slips": "Score slips",
    "standings": "Standings",
    "card": "Blank match card",
    "links": "Players’ links",
}
_CARD_ROWS = (5, 22)


def screen(request: HttpRequest, competition_id: int) -> HttpResponse:
    access, competition = open_competition(visitor(request), competition_id)
    floor, sheet = Floor(desk.hall_of(competition)), Sheet(competition)
    drawn = bool(sheet.stages)
    tables = sheets.standings_tables(sheet) if drawn else ()
    return club_page(
        request,
        access,
        "hall/screen.html",
        competition=competition,
        floor=floor,
        calls=sheets.in_pages(floor.seated, 6),
        names=sheets.in_pages(floor.whereabouts, 30),
        scores=sheets.in_pages([each for each in floor.seated if each.score], 6),
        brackets=list(sheets.bracket_pages(sheet, 4, 3, from_now=True)) if drawn else [],
        tables=[(name, page) for name, rows in tables for page in sheets.in_pages(rows, 10)],
        columns=layout.table_columns(competition.scheme.rank_by or ()),
        here=competition.entries.filter(checked_in=True).count(),
        link=PhoneAddress(request).url(competition.get_absolute_url()),
    )


@login_required
def paper(request: SignedInRequest, competition_id: int, name: str) -> HttpResponse:
    power = Power.ORGANISE if name == "links" else Power.SCORE
    access, competition = open_competition(request.user, competition_id, power)
    context = {"competition": competition, "name": name, "title": LAYOUTS[name], "layouts": LAYOUTS}
    return club_page(request, access, "hall/paper.html", **context, **_printed(request, competition, name))


def _printed(request: HttpRequest, competition: Competition, name: str) -> dict[str, Any]:
    rule = competition.match_rule
    most = 2 * rule.full_score - 1 if rule.is_race else rule.length if rule.kind == "games" else _CARD_ROWS[1]
    if name == "card":
        return {
            "games": range(1, max(_CARD_ROWS[0], min(most, _CARD_ROWS[1])) + 1),
            "sides": range(competition.game_rules.sides),
        }
    if name == "links":
        people = Player.objects.filter(entries__competition=competition, bot="", anonymous=False)
        address = PhoneAddress.as_chosen(request)
        links = [(player, address.url(private_links.path_of(player))) for player in people if address.origin]
        return {"items": links, "address": address}
    if name in ("bracket", "standings"):
        sheet = Sheet(competition)
        if not sheet.stages:
            return {"items": []}
        if name == "bracket":
            return {"items": list(sheets.bracket_pages(sheet, 16, 4))}
        tables = list(sheets.standings_tables(sheet))
        places = standings.standings(sheet) if any(stage.is_knockout for stage in sheet.stages) else []
        columns = layout.table_columns(competition.scheme.rank_by or ())
        return {"items": tables or places, "tables": tables, "places": places, "columns": columns}

    # Without a hall there are no table numbers, and the sheets leave a space for them.
    floor = Floor(Hall.objects.filter(competition=competition).first() or Hall(pk=competition.pk, tables=0))
    if name == "names":
        return {"items": floor.whereabouts}
    matches = [*((each.match, each.call.table) for each in floor.seated), *((match, None) for match in floor.next_up)]
    address = PhoneAddress.as_chosen(request)
    slips = [(match, table, address.url(reverse("slip", args=[match.pk]))) for match, table in matches]
    return {
        "address": address if name == "slips" else None,
        "items": slips,
        "games": range(1, most + 1) if most <= 7 else (),
    }
