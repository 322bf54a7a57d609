from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

import engine
from core.errors import Conflict, Invalid
from core.forms import post_data, refusals_as_form_errors
from engine.text.commentary import side_name
from games.counter_games import build_card_guide
from games.forms import FlagForm, RefereeForm
from games.live import chat
from games.models import Table
from games.models.chat import CHAT_LENGTH
from games.play import participants, visits
from games.play.narration import describe_win
from games.play.table_state import get_visible_table, load_state
from games.tables import flags, refereeing
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.namesakes import with_labels
from tournaments.clubs.permissions import Power, get_access
from tournaments.clubs.views.rendering import absolute_url, render_club_page
from tournaments.competitions.house_rules import describe_house_rules
from tournaments.models import User


def show_table(request: HttpRequest, code: str) -> HttpResponse:
    """Render the table's page without any cards, which arrive over the socket."""
    person = participants.from_request(request)
    table = get_visible_table(person, code)
    access = get_access(person.user, table.club) if table.club else None
    rules = engine.Rules.from_dict(table.position["rules"])
    context = {
        "table": table,
        "competition": table.match.stage.competition if table.match else None,
        "preset": engine.PRESETS[table.preset],
        "house_rules": describe_house_rules(table.preset, rules),
        "card_guide": build_card_guide(rules),
        "link": absolute_url(request, table.get_absolute_url()),
        "may_sit": access is None or access.has(Power.PLAY),
        "is_known": bool(person.user or person.linked),
        "may_referee": access is not None and access.has(Power.ORGANISE),
        "chat_length": CHAT_LENGTH,
        "pace": settings.PACE,
    }
    return render(request, "games/lessons/table.html" if table.is_lesson else "games/table.html", context)


@login_required
def flag_table(request: SignedInRequest, code: str) -> HttpResponse:
    table = get_visible_table(participants.from_request(request), code)
    flags.require_player(request.user, table)
    form, sent = FlagForm(post_data(request)), "sent" in request.GET
    if form.is_valid():
        with refusals_as_form_errors(form):
            flags.raise_flag(request.user, table, form.cleaned_data["reason"])
            return redirect(f"{request.path}?sent")
    return render(request, "games/flag.html", {"form": form, "table": table, "sent": sent})


@login_required
def referee(request: SignedInRequest, code: str) -> HttpResponse:
    person = participants.from_request(request)
    table = get_visible_table(person, code)
    access = refereeing.require_referee(request.user, table)
    if request.method == "POST":
        try:
            _apply_referee_action(request.user, table, RefereeForm(request.POST))
        except (Conflict, Invalid) as refusal:
            messages.error(request, refusal.message)
        return redirect(request.path)
    state = load_state(table)
    rules, playing_here = state.game.rules, any(person.has_claim_to(seat) for seat in state.seats)
    return render_club_page(
        request,
        access,
        "games/referee.html",
        table=table,
        state=state,
        verdict=describe_win(state.game, state.names, table.winner, table.ending) if table.ending else "",
        sides=[(side_name(rules, side, state.names), score) for side, score in enumerate(state.game.scores)],
        seats=[
            (seat, refereeing.seat_fingerprint(seat), with_labels(refereeing.eligible_substitutes(table, seat)))
            for seat in state.seats
        ],
        awaited=visits.awaited_seats(state),
        flags=table.flags.select_related("raised_by"),
        chat=chat.visible_lines(table, seated=playing_here),
        finished=table.games.exclude(finished_at=None),
    )


def _apply_referee_action(actor: User, table: Table, form: RefereeForm) -> None:
    data = form.require_valid()
    match data["do"]:
        case "pause" | "resume":
            refereeing.set_paused(actor, table, data["do"] == "pause")
        case "award":
            refereeing.award_game(actor, table, data["game"], data["side"])
        case "substitute":
            refereeing.seat_substitute(actor, table, data["seat"], data["player"], form.data.get("seen"))
        case "close":
            refereeing.close_table(actor, table)
        case "settle":
            flags.settle_flag(actor, table, data["flag"])
