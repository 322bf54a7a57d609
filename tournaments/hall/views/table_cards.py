"""The page on which one table of a team match keeps its card, for someone who is signed in or has a private link."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from core.forms import refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs import private_links
from tournaments.clubs.permissions import Actor, Power, get_access
from tournaments.competitions.entries.team_line_ups import side_size
from tournaments.competitions.matches.match_queries import matches_with_sides, open_match, reload_match
from tournaments.hall import player_status, scorepad_table_json, scorepad_tables
from tournaments.hall.views import scorepad
from tournaments.hall.views.link_access import get_own_match, private_link_view, render_for_link
from tournaments.models import Match, Player
from tournaments.results.table_cards import changes, lines, pairs
from tournaments.results.table_cards.tally import load_cards
from tournaments.results.views.table_cards import read_line_form, show_tables


@login_required
@require_safe
def page(request: SignedInRequest, match_id: int, number: int) -> HttpResponse:
    match = open_match(request.user, match_id, Power.PLAY)[1]
    return _render_card(request.user, match, number, match.get_absolute_url())


@login_required
def taps(request: SignedInRequest, match_id: int, number: int) -> HttpResponse:
    return _sync_taps(request, request.user, open_match(request.user, match_id, Power.PLAY)[1], number)


@require_safe
@private_link_view
def link_page(request: HttpRequest, player: Player, token: str, match_id: int, number: int) -> HttpResponse:
    return _render_card(player, get_own_match(player, match_id), number, reverse("hall:private-link", args=[token]))


@private_link_view
def link_taps(request: HttpRequest, player: Player, token: str, match_id: int, number: int) -> HttpResponse:
    return _sync_taps(request, player, get_own_match(player, match_id), number)


@require_safe
@private_link_view
def link_tables(request: HttpRequest, player: Player, token: str, match_id: int) -> HttpResponse:
    """Show a match's tables, so that a player can open the card of their own."""
    pairs.require_card_keeper(player, match := get_own_match(player, match_id))
    cards = load_cards(match)
    context: dict[str, Any] = {"match": match, "cards": cards, "shown_tables": show_tables(cards)}
    return render_for_link(request, player, token, "tournaments/hall/table_choice.html", **context)


@private_link_view
def link_correct_line(request: HttpRequest, player: Player, token: str, match_id: int, line_id: int) -> HttpResponse:
    form, change = read_line_form(request, player, match := get_own_match(player, match_id), line_id)
    back = reverse("hall:link-table-card", args=[token, match_id, form.line.table])
    if change:
        with refusals_as_form_errors(form):
            change(None)
            return redirect(back)
    context = {"match": match, "form": form, "back": back, "base": "tournaments/hall/link_base.html"}
    return render_for_link(request, player, token, "tournaments/results/card_line.html", **context)


@require_POST
@private_link_view
def link_submit(request: HttpRequest, player: Player, token: str, match_id: int) -> HttpResponse:
    changes.submit_cards(player, get_own_match(player, match_id), seen=request.POST.get("seen"))
    messages.success(request, "The score is sent.")
    return redirect("hall:private-link", token)


@require_safe
def slip(request: HttpRequest, match_id: int, number: int) -> HttpResponse:
    """Send whoever scans the QR code on a table's printed card to that card, or explain how to get there.

    The code gives no access by itself, since anyone in the room can photograph it. The person must be signed in, or
    have opened their private link.
    """
    user, player = current_user(request), private_links.player_in_session(request.session)
    match = matches_with_sides().filter(pk=match_id).first()
    access = get_access(user, match.stage.competition.club) if match else None
    if match and access and (access.has(Power.SCORE) or (access.has(Power.PLAY) and pairs.find_team(user, match))):
        return redirect("hall:table-card", match_id, number)
    if player and player_status.player_matches(player).filter(pk=match_id).exists():
        return redirect("hall:link-table-card", private_links.token_for(player), match_id, number)
    context = {
        "match": match if access and access.has(Power.SEE) else None,
        "player": player,
        "own_page": player and private_links.path_for(player),
    }
    return render(request, "tournaments/hall/link_needed.html", context)


def _render_card(actor: Actor, match: Match, number: int, back: str) -> HttpResponse:
    scorepad_tables.require_table_keeper(actor, match, number)
    competition = match.stage.competition
    context = {
        "match": match,
        "competition": competition,
        "back": back,
        "number": number,
        "seats": range(1, side_size(competition) + 1),
        "needs_points": lines.needs_points(match),
        "rules": scorepad_table_json.serialize_rules(competition, len(match.sides.all())),
        "state": scorepad_table_json.serialize_state(actor, match, number),
        **(scorepad.counting_context(competition.game_rules) if competition.has_rules else {}),
    }
    return scorepad.render_cacheable("tournaments/hall/table_card.html", context)


def _sync_taps(request: HttpRequest, actor: Actor, match: Match, number: int) -> HttpResponse:
    """Save any taps that were posted, and answer with the state of the table's card."""
    scorepad_tables.require_table_keeper(actor, match, number)
    refused = None
    if request.method == "POST":
        batch = scorepad.read_batch(request, scorepad_tables.TableTapBatch)
        refused, match = scorepad_tables.save_taps(actor, match, number, batch), reload_match(match)
    return scorepad.answer_phone(request, scorepad_table_json.serialize_state(actor, match, number), refused)
