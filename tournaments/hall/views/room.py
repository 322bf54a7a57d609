"""The pages that set up a room, share it between events, and send a match to a table by hand."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Access, Power
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.matches.match_queries import open_match
from tournaments.competitions.setup import open_competition
from tournaments.hall import desk, rooms, sharing, table_changes
from tournaments.hall.floor import Floor
from tournaments.hall.forms import HallForm, PlaceForm, ShareForm
from tournaments.models import Call, Competition, Hall, Match

_MAX_EVENTS_OFFERED = 50


@login_required
def hall_settings(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = open_competition(request.user, competition_id, Power.ORGANISE)
    form = HallForm(post_data(request), competition)
    if form.is_valid():
        with refusals_as_form_errors(form):
            desk.set_up_hall(request.user, competition, **form.cleaned_data)
            return _back_to_hall(competition)
    return _settings_page(request, access, competition, form, ShareForm(None, _offered_events(competition)))


@login_required
@require_POST
def share(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = open_competition(request.user, competition_id, Power.ORGANISE)
    form = ShareForm(request.POST, _offered_events(competition))
    if form.is_valid():
        with refusals_as_form_errors(form):
            sharing.share_tables(request.user, competition, form.cleaned_data["event"].pk)
            messages.success(request, f"{competition} now shares tables with {form.cleaned_data['event']}.")
            return _back_to_hall(competition)
    return _settings_page(request, access, competition, HallForm(None, competition), form)


@login_required
@require_POST
def stop_sharing(request: SignedInRequest, competition_id: int) -> HttpResponse:
    _, competition = open_competition(request.user, competition_id, Power.ORGANISE)
    sharing.stop_sharing(request.user, competition)
    messages.success(request, f"{competition} now has a room of its own. Check its number of tables.")
    return redirect("hall:settings", competition.pk)


@login_required
def place_match(request: SignedInRequest, match_id: int) -> HttpResponse:
    access, match = open_match(request.user, match_id, Power.ORGANISE)
    competition = match.stage.competition
    if not hasattr(competition, "hall") or match.state != Match.State.READY or match.online:
        messages.info(request, "This match is not at a table in a hall, or waiting for one.")
        return redirect(competition.url_for_officials())
    places = table_changes.list_places(Floor(desk.get_hall(competition)), match)
    form = PlaceForm(post_data(request), places)
    if form.is_valid():
        with refusals_as_form_errors(form):
            table, seen = form.cleaned_data["table"], request.POST.get("seen")
            # A table that the page offered as free may have been taken since, and must not then be swapped for.
            swap = str(table) in request.POST.get("swaps", "").split()
            table_changes.place_match(request.user, match, table, swap=swap, seen=seen)
            return redirect("hall:board", competition.pk)
    context = {"competition": competition, "match": match, "form": form, "places": places}
    context |= {"call": table_changes.current_call(match), "seen": table_changes.call_fingerprint(match)}
    return render_club_page(request, access, "tournaments/hall/place_match.html", **context)


def _offered_events(competition: Competition) -> list[Competition]:
    return list(sharing.events_to_share_with(competition)[:_MAX_EVENTS_OFFERED])


def _back_to_hall(competition: Competition) -> HttpResponse:
    return redirect("hall:desk" if competition.state == Competition.State.DRAFT else "hall:board", competition.pk)


def _settings_page(
    request: SignedInRequest, access: Access, competition: Competition, form: HallForm, share_form: ShareForm
) -> HttpResponse:
    hall = Hall.objects.filter(competition=competition).first()
    others = sharing.events_to_share_with(competition)
    return render_club_page(
        request,
        access,
        "tournaments/hall/settings.html",
        competition=competition,
        form=form,
        share_form=share_form,
        can_share=others.exists() or share_form.is_bound,
        # If another event is at its tables now, sharing is likely, and overlooking it would give tables twice.
        share_first=hall is None and Call.objects.filter(hall__competition__in=others, ended_at=None).exists(),
        shared_with=rooms.other_events(hall, rooms.halls_in_room(hall)) if hall else [],
        has_hall=hall is not None,
    )
