"""These views show the rules of a preset, table or competition, written from the `Rules` that the engine plays by."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

import engine
from core.errors import NotFound
from games.lessons.catalogue import LESSONS
from games.play import clocks, participants
from games.play.table_state import get_known_table
from tournaments.accounts.requests import current_user
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.setup import open_competition


def index(request: HttpRequest) -> HttpResponse:
    context = {"regions": engine.presets_by_region(), "may_host": participants.from_request(request).may_host}
    return render(request, "games/rules_index.html", context)


def preset_rules(request: HttpRequest, name: str) -> HttpResponse:
    if name not in engine.PRESETS:
        raise NotFound("There is no such game.")
    counts = engine.PRESETS[name].players
    players = next((count for count in counts if str(count) == request.GET.get("players")), counts[0])
    context = _rulebook_context(name, engine.preset(name, players=players))
    context |= {"name": name, "player_counts": sorted(counts), "may_host": participants.from_request(request).may_host}
    return render(request, "games/rules.html", context | {"has_lesson": name in LESSONS})


def table_rules(request: HttpRequest, code: str) -> HttpResponse:
    table = get_known_table(participants.from_request(request), code)
    context = _rulebook_context(table.preset, engine.Rules.from_dict(table.position["rules"]))
    return render(request, "games/rules.html", context | {"table": table})


def competition_rules(request: HttpRequest, competition_id: int) -> HttpResponse:
    access, competition = open_competition(current_user(request), competition_id)
    context = _rulebook_context(competition.preset, competition.game_rules)
    return render_club_page(request, access, "games/competition_rules.html", competition=competition, **context)


def _rulebook_context(name: str, rules: engine.Rules) -> dict[str, Any]:
    """Return the context for `rulebook.html`. It marks a clause as a house rule if it is not in `usual_clauses`."""
    preset = engine.PRESETS[name]
    usual = engine.preset(name, players=rules.players, partnerships=rules.partnerships)
    return {
        "preset": preset,
        "rules": rules,
        "sections": engine.rulebook(rules, preset.to_the_right),
        "usual_clauses": {
            clause for section in engine.rulebook(usual, preset.to_the_right) for clause in section.clauses
        },
        "forfeit_at": clocks.TIME_OUTS_TO_FORFEIT,
        "stand_in_at": clocks.TIME_OUTS_TO_LOSE_SEAT,
    }
