from collections.abc import Sequence

from django.http import HttpRequest, HttpResponse

from tournaments.accounts.requests import current_user
from tournaments.clubs.phone_address import PhoneAddress
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions import layout
from tournaments.competitions.setup import open_competition
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import placings
from tournaments.hall import desk, pagination
from tournaments.hall.floor import Floor, Whereabouts


def screen(request: HttpRequest, competition_id: int) -> HttpResponse:
    access, competition = open_competition(current_user(request), competition_id)
    floor, sheet = Floor(desk.get_hall(competition)), Snapshot(competition)
    drawn = bool(sheet.stages)
    tables = pagination.standings_tables(sheet) if drawn else ()
    return render_club_page(
        request,
        access,
        "tournaments/hall/screen.html",
        competition=competition,
        floor=floor,
        winners=placings.winners(sheet) if drawn else [],
        calls=pagination.split_evenly(floor.seated, 6),
        names=_name_slides(floor),
        scores=pagination.split_evenly([each for each in floor.seated if each.score], 6),
        brackets=list(pagination.bracket_pages(sheet, 4, 3, from_now=True)) if drawn else [],
        tables=[(name, page) for name, table in tables for page in pagination.split_evenly(table, 10)],
        columns=layout.table_columns(competition.scheme.rank_by or ()),
        here=competition.entries.filter(checked_in=True).count()
        + desk.unpaired_singles(floor.hall).filter(checked_in=True).count(),
        link=PhoneAddress(request).url(competition.get_absolute_url()),
    )


def _name_slides(floor: Floor) -> list[tuple[Sequence[Whereabouts], list[Sequence[Whereabouts]]]]:
    """Return each slide's people, whole and in two or three columns. In one, a name is too far from its table."""
    rows = 7 if floor.has_partners else 10
    slides = pagination.split_evenly(floor.whereabouts, 3 * rows)
    return [(people, pagination.split_evenly(people, min(rows, (len(people) + 1) // 2))) for people in slides]
