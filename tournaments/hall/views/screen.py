"""The big screen, whose slides show the calls, an A–Z list of players, live scores, the bracket and the standings."""

from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse
from django.utils.safestring import SafeString

from tournaments.accounts.requests import current_user
from tournaments.clubs.phone_address import PhoneAddress
from tournaments.clubs.views import shared_parts
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions import layout
from tournaments.competitions.setup import open_competition
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import placings
from tournaments.hall import desk, pagination
from tournaments.hall.floor import Floor, Whereabouts
from tournaments.models import Competition


def screen(request: HttpRequest, competition_id: int) -> HttpResponse:
    access, competition = open_competition(current_user(request), competition_id)
    link = PhoneAddress(request).url(competition.get_absolute_url())
    parts = shared_parts.get_or_build(competition, ("screen", link), lambda: _render_parts(competition, link))
    return render_club_page(request, access, "tournaments/hall/screen.html", competition=competition, **parts)


def _render_parts(competition: Competition, link: str | None) -> dict[str, SafeString]:
    floor, snapshot = Floor(desk.get_hall(competition)), Snapshot(competition)
    is_drawn = bool(snapshot.stages)
    tables = pagination.standings_tables(snapshot) if is_drawn else ()
    singles = desk.unpaired_singles(floor.hall)
    context = {
        "floor": floor,
        "winners": placings.winners(snapshot) if is_drawn else [],
        "calls": pagination.split_evenly(floor.seated, 6),
        "names": _name_slides(floor),
        "scores": pagination.split_evenly([table for table in floor.seated if table.score], 6),
        "brackets": list(pagination.bracket_pages(snapshot, 4, 3, from_now=True)) if is_drawn else [],
        "tables": [(name, page) for name, table in tables for page in pagination.split_evenly(table, 10)],
        "columns": layout.table_columns(competition.scheme.rank_by or ()),
        "here": sum(rows.filter(checked_in=True).count() for rows in (competition.entries.all(), singles)),
        "link": link,
    }
    return {
        "newest": shared_parts.render_part("tournaments/hall/screen_newest.html", competition, context),
        "slides": shared_parts.render_part("tournaments/hall/screen_slides.html", competition, context),
    }


def _name_slides(floor: Floor) -> list[tuple[Sequence[Whereabouts], list[Sequence[Whereabouts]]]]:
    """Return `(players, columns)` for each A–Z slide, where `columns` splits the same players two or three ways.

    A single wide column would put a name too far from its table number.
    """
    rows = 7 if floor.has_partners else 10
    slides = pagination.split_evenly(floor.whereabouts, 3 * rows)
    return [(people, pagination.split_evenly(people, min(rows, (len(people) + 1) // 2))) for people in slides]
