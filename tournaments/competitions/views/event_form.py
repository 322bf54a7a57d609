"""Views of the form that sets an event up, and of its sentence about what will happen."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from core.errors import Conflict, Invalid
from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Access, Power, open_club
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions import setup
from tournaments.competitions.forecast import describe_event
from tournaments.competitions.forms.duplicate import DealRulesForm
from tournaments.competitions.forms.occasions import OCCASIONS
from tournaments.competitions.forms.settings import CompetitionForm
from tournaments.competitions.other_game import GameForm
from tournaments.competitions.views.duplicate_form import edit_duplicate
from tournaments.models import Club, Competition
from tournaments.pairing.ranking.schemes import READY_MADE

#: The forecast does not depend on these fields, so it must not wait for them to be filled in.
_STAND_INS = {"name": "An event", "other-game_name": "A game", "starts_at": "", "entries_close_at": ""}


def house_rules(request: HttpRequest) -> HttpResponse:
    """Render the house-rule fields of a preset, for a form in which the preset has just been changed."""
    form_class = DealRulesForm if request.GET.get("for") == "deals" else GameForm
    rules = form_class(None, request.GET.get("preset", ""))
    return render(request, "tournaments/competitions/preset_rules.html", {"rules": rules})


@login_required
def new_competition(request: SignedInRequest, slug: str) -> HttpResponse:
    """Ask what kind of occasion it is, and then show that occasion's form."""
    access, key = open_club(request.user, slug, Power.ORGANISE), request.GET.get("occasion", "")
    if key not in OCCASIONS and request.method == "GET":
        return render_club_page(request, access, "tournaments/competitions/occasions.html", occasions=OCCASIONS)
    if key == "duplicate":
        return edit_duplicate(request, access)
    occasion, context = OCCASIONS.get(key, OCCASIONS["other"]), {}
    if occasion == OCCASIONS["other"]:
        occasion, context = (
            occasion._replace(ready_made=request.GET.get("scheme", "")),
            {"ready_made": READY_MADE.items()},
        )
    form = CompetitionForm(post_data(request), Competition(club=access.club), occasion)
    if form.is_valid():
        with refusals_as_form_errors(form):
            event = setup.create_competition(request.user, access.club, form.plan())
            return redirect("money:settings", event.pk) if form.cleaned_data["has_fee"] else redirect(event)
    return render_form(request, access, form, **context)


@login_required
def forecast(request: SignedInRequest, slug: str) -> HttpResponse:
    """Render the sentence for the values in the query string, as the form's page asks after each change."""
    club = open_club(request.user, slug, Power.ORGANISE).club
    return render(request, "tournaments/competitions/forecast.html", _forecast_context(club, request.GET.dict()))


def render_form(request: HttpRequest, access: Access, form: CompetitionForm, **context: Any) -> HttpResponse:
    shown = {
        field.html_name: field.value() for field in (*form, *form.rules, *form.turnout) if field.value() is not None
    }
    context |= _forecast_context(access.club, shown)
    return render_club_page(request, access, "tournaments/competitions/competition_form.html", form=form, **context)


def _forecast_context(club: Club, values: dict[str, Any]) -> dict[str, str]:
    """Return the `sentence` for a form's values, or else the `problem` that would stop the event or its draw."""
    data = QueryDict(mutable=True)
    data.update({name: str(value) for name, value in (values | _STAND_INS).items() if name != "seen"})
    form = CompetitionForm(data, Competition(club=club), OCCASIONS["other"])
    if not (form.is_valid() and form.turnout.is_valid()):
        field = next(field for field in (*form, *form.rules, *form.turnout) if field.errors)
        labels = OCCASIONS.get(values.get("occasion", ""), form.occasion).labels
        return {"problem": f"{labels.get(field.name, field.label)}: {field.errors[0]}"}
    if not (entries := form.turnout.cleaned_data["expected"]):
        return {"sentence": "Give a number, to see how many rounds and tables it will take."}
    try:
        event = setup.build_competition(club, form.plan())
        options, rules = event.options, event.game_rules if event.has_rules else None
        entries = min(entries, options.cap or entries)
        words = describe_event(event.format, options, event.match_rule, rules, entries, event.entry_kind, event.online)
    except (Invalid, Conflict) as refusal:
        return {"problem": refusal.message}
    return {"sentence": words}
