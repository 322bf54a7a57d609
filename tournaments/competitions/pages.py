"""A competition as everyone sees it."""

from itertools import groupby

from django.http import HttpRequest, HttpResponse

from tournaments.clubs.permissions import Power
from tournaments.clubs.rendering import club_page
from tournaments.competitions.matches import with_sides
from tournaments.competitions.setup import open_competition
from tournaments.competitions.setup_pages import taking_entries
from tournaments.competitions.standings import standings
from tournaments.live_play import live_play
from tournaments.models import Competition
from tournaments.web.forms import visitor
from tournaments.web.house_rules import differences


def competition(request: HttpRequest, competition_id: int) -> HttpResponse:
    user = visitor(request)
    access, shown = open_competition(user, competition_id, Power.PLAY if request.method == "POST" else Power.SEE)
    if shown.state == Competition.State.DRAFT:
        return taking_entries(request, access, shown)

    matches = list(with_sides().select_related(None).filter(stage__competition=shown))
    links = live_play().match_links(user, matches)
    tables = {link.match_id: link for link in links}
    rounds = [
        (label, [(match, tables.get(match.pk)) for match in of_round])
        for label, of_round in groupby(matches, key=lambda match: match.label)
    ]
    return club_page(
        request,
        access,
        "competitions/competition.html",
        competition=shown,
        house_rules=differences(shown.preset, shown.game_rules),
        rounds=rounds,
        play_links=[link for link in links if link.seated],
        places=standings(shown) if shown.state == Competition.State.FINISHED else None,
    )
