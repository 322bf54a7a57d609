"""A table, and the pages beside it for a player's complaint and an organiser's answer."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

import engine
from core.errors import Conflict, Invalid
from core.forms import post_data, refusals_as_form_errors
from engine.text.commentary import side_name
from games.forms import FlagForm, RulingForm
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


def table(request: HttpRequest, code: str) -> HttpResponse:
    """The page holds no cards. They come over the socket."""
    person = participants.from_request(request)
    shown = get_visible_table(person, code)
    granted = get_access(person.user, shown.club) if shown.club else None
    context = {
        "table": shown,
        "competition": shown.match.stage.competition if shown.match else None,
        "preset": engine.PRESETS[shown.preset],
        "house_rules": describe_house_rules(shown.preset, engine.Rules.from_dict(shown.position["rules"])),
        "link": absolute_url(request, shown.get_absolute_url()),
        "may_sit": granted is None or granted.has(Power.PLAY),
        "is_known": bool(person.user or person.linked),
        "may_referee": granted is not None and granted.has(Power.ORGANISE),
        "chat_length": CHAT_LENGTH,
        "pace": settings.PACE,
    }
    return render(request, "games/table.html", context)


@login_required
def flag(request: SignedInRequest, code: str) -> HttpResponse:
    shown = get_visible_table(participants.from_request(request), code)
    flags.require_player(request.user, shown)
    form, sent = FlagForm(post_data(request)), "sent" in request.GET
    if form.is_valid():
        with refusals_as_form_errors(form):
            flags.raise_flag(request.user, shown, form.cleaned_data["reason"])
            return redirect(f"{request.path}?sent")
    return render(request, "games/flag.html", {"form": form, "table": shown, "sent": sent})


@login_required
def referee(request: SignedInRequest, code: str) -> HttpResponse:
    person = participants.from_request(request)
    shown = get_visible_table(person, code)
    granted = refereeing.require_referee(request.user, shown)
    if request.method == "POST":
        try:
            _rule(request.user, shown, RulingForm(request.POST))
        except (Conflict, Invalid) as refusal:
            messages.error(request, refusal.message)
        return redirect(request.path)
    sitting = load_state(shown)
    rules, playing_here = sitting.game.rules, any(person.has_claim_to(seat) for seat in sitting.seats)
    return render_club_page(
        request,
        granted,
        "games/referee.html",
        table=shown,
        sitting=sitting,
        verdict="" if shown.winner is None else describe_win(sitting.game, sitting.names, shown.winner, shown.ending),
        sides=[(side_name(rules, side, sitting.names), score) for side, score in enumerate(sitting.game.scores)],
        seats=[
            (seat, refereeing.seat_fingerprint(seat), with_labels(refereeing.eligible_substitutes(shown, seat)))
            for seat in sitting.seats
        ],
        awaited=visits.awaited_seats(sitting),
        flags=shown.flags.select_related("raised_by"),
        chat=chat.visible_lines(shown, seated=playing_here),
        finished=shown.games.exclude(winner=None),
    )


def _rule(actor: User, shown: Table, form: RulingForm) -> None:
    chosen = form.checked()
    match chosen["do"]:
        case "pause" | "resume":
            refereeing.set_paused(actor, shown, chosen["do"] == "pause")
        case "award":
            refereeing.award_game(actor, shown, chosen["game"], chosen["side"])
        case "substitute":
            refereeing.seat_substitute(actor, shown, chosen["seat"], chosen["player"], form.data.get("seen"))
        case "close":
            refereeing.close_table(actor, shown)
        case "settle":
            flags.settle_flag(actor, shown, chosen["flag"])
