"""The scorepad's page and its taps, for someone who is signed in or has a private link."""

from pathlib import Path
from typing import Any, TypeVar

from django.contrib.auth.decorators import login_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.cache import add_never_cache_headers, patch_cache_control
from django.views.decorators.http import require_safe
from pydantic import ValidationError

from core.api import Body
from core.errors import Invalid
from engine import Rules, scorepad
from engine.cards import RANK_NAMES
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Actor, Power
from tournaments.competitions.matches.match_queries import open_match, reload_match
from tournaments.hall import scorepad_json, scorepads
from tournaments.hall.views.link_access import get_own_match, private_link_view
from tournaments.models import Match, Player
from tournaments.results.table_cards.pairs import require_card_keeper
from tournaments.results.table_cards.tally import has_table_cards

BatchT = TypeVar("BatchT", bound=Body)

#: How long a phone may reopen the scorepad from its own cache.
_CACHE_SECONDS = 24 * 3600
_JSON = "application/json"


@login_required
@require_safe
def page(request: SignedInRequest, match_id: int) -> HttpResponse:
    """Show the scorepad. Reading the session adds `Vary: Cookie`, so the cached page is never shown to another user."""
    match = open_match(request.user, match_id, Power.PLAY)[1]
    if _is_kept_by_table(match):
        require_card_keeper(request.user, match)
        return redirect(match)
    return _render_scorepad(request.user, match, match.get_absolute_url())


@login_required
def taps(request: SignedInRequest, match_id: int) -> HttpResponse:
    return _sync_taps(request, request.user, open_match(request.user, match_id, Power.PLAY)[1])


@require_safe
@private_link_view
def link_page(request: HttpRequest, player: Player, token: str, match_id: int) -> HttpResponse:
    if _is_kept_by_table(match := get_own_match(player, match_id)):
        return redirect("hall:link-tables", token, match_id)
    return _render_scorepad(player, match, reverse("hall:private-link", args=[token]))


@private_link_view
def link_taps(request: HttpRequest, player: Player, token: str, match_id: int) -> HttpResponse:
    return _sync_taps(request, player, get_own_match(player, match_id))


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    """Serve the worker's script from the root, since a worker controls only the pages below its own address."""
    script = Path(str(finders.find("tournaments/hall/scorepad/worker.js")))
    return HttpResponse(script.read_bytes(), "text/javascript")


def counting_context(rules: Rules) -> dict[str, Any]:
    """Return the context of the forms that count a hand, and that score a point during one."""
    return {
        "awards": scorepad.counted_awards(rules),
        "counters": scorepad.counters_at_count(rules),
        "has_muck": rules.carry_game,
        "bids": rules.bids,
        "can_throw_in": scorepad.can_throw_in(rules),
        "points": [(_name_point(rules, point), point) for point in scorepad.immediate_points(rules)],
    }


def _name_point(rules: Rules, point: scorepad.Point) -> str:
    if point.kind == "peg":
        return scorepad.peg_names(rules)[point.points]
    return f"{point.kind.capitalize()} {RANK_NAMES.get(point.rank, '')}".strip()


def render_cacheable(template: str, context: dict[str, Any]) -> HttpResponse:
    """Render a scorepad's page without the request, so that no message or CSRF token is cached with it."""
    response = HttpResponse(render_to_string(template, context))
    patch_cache_control(response, private=True, max_age=_CACHE_SECONDS)
    return response


def read_batch(request: HttpRequest, model: type[BatchT]) -> BatchT:
    try:
        return model.model_validate_json(request.body if request.content_type == _JSON else b"")
    except ValidationError as error:
        raise Invalid("The site could not read what the scorepad sent. Reload the page.") from error


def answer_phone(request: HttpRequest, state: dict[str, Any], refused: scorepads.RefusedTap | None) -> HttpResponse:
    response = JsonResponse({"state": state, "refused": refused and refused._asdict(), "csrf": get_token(request)})
    add_never_cache_headers(response)
    return response


def _is_kept_by_table(match: Match) -> bool:
    """Return whether each table of a match keeps its own score. A scorepad of the whole match, once begun, goes on."""
    return has_table_cards(match.stage.competition) and not match.pads.filter(attempt=match.attempt, table=0).exists()


def _render_scorepad(actor: Actor, match: Match, back: str) -> HttpResponse:
    scorepads.require_keeper(actor, match)
    competition = match.stage.competition
    rules = match.game_rules
    context = {
        "match": match,
        "competition": competition,
        "back": back,
        "rules": scorepad_json.serialize_rules(rules, competition.match_rule, may_draw=not match.stage.is_knockout),
        "state": scorepad_json.serialize_state(actor, match),
    }
    return render_cacheable("tournaments/hall/scorepad.html", context | counting_context(rules))


def _sync_taps(request: HttpRequest, actor: Actor, match: Match) -> HttpResponse:
    """Save any taps that were posted, and answer with the scorepad's state."""
    scorepads.require_keeper(actor, match)
    refused = None
    if request.method == "POST":
        refused, match = scorepads.save_taps(actor, match, read_batch(request, scorepads.TapBatch)), reload_match(match)
    return answer_phone(request, scorepad_json.serialize_state(actor, match), refused)
