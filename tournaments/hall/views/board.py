"""The board, from which a volunteer runs the room after the draw."""

from itertools import islice

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Power
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.draw import taking_back
from tournaments.competitions.setup import open_competition
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import placings, ties
from tournaments.hall import delays, desk, next_event, table_calls, table_changes
from tournaments.hall.floor import Floor
from tournaments.hall.player_status import describe_reports
from tournaments.hall.views.desk import refusals_as_messages
from tournaments.models import Call, Competition, Hall

_MAX_QUEUE_SHOWN = 20


@login_required
def board(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = open_competition(request.user, competition_id, Power.SCORE)
    if competition.state == Competition.State.DRAFT or not Hall.objects.filter(competition=competition).exists():
        return redirect("hall:desk", competition.pk)
    hall = desk.get_hall(competition)
    floor = Floor(hall)
    # The standings matter here only once nothing is left to play.
    snapshot = None if floor.matches else Snapshot(competition)
    return render_club_page(
        request,
        access,
        "tournaments/hall/board.html",
        competition=competition,
        hall=hall,
        floor=floor,
        delays=[(match, text, describe_reports(match)) for match, text in delays.find_delays(floor)],
        pin_clashes=delays.find_pin_clashes(floor),
        queue=list(islice(delays.queue_with_reasons(floor), _MAX_QUEUE_SHOWN)),
        refresh_at=delays.next_slow_time(floor),
        winners=placings.winners(snapshot) if snapshot else [],
        ties=ties.ties_awaiting_decision(snapshot) if snapshot else [],
        last_round=taking_back.round_to_take_back(competition),
        can_take_back=taking_back.can_take_back(competition),
        may_call_time=table_changes.has_time_limit(hall) and any(not row.call.time_called_at for row in floor.seated),
        time_is_called=any(row.call.time_called_at for row in floor.seated),
        upcoming=next_event.upcoming_event(hall),
    )


@login_required
@require_POST
def hold(request: SignedInRequest, competition_id: int, held: bool) -> HttpResponse:
    _, competition = open_competition(request.user, competition_id, Power.ORGANISE)
    table_calls.hold_calls(request.user, competition, held)
    return redirect("hall:board", competition.pk)


@login_required
@require_POST
def call_time(request: SignedInRequest, competition_id: int) -> HttpResponse:
    """Call time on the matches that the page showed, and not on any that has been called to a table since."""
    _, competition = open_competition(request.user, competition_id, Power.ORGANISE)
    shown = set(request.POST.get("matches", "").split())
    at_tables = Call.objects.filter(hall=competition.pk, ended_at=None).values_list("match", flat=True)
    with refusals_as_messages(request):
        table_changes.call_time(request.user, competition, [pk for pk in at_tables if str(pk) in shown])
    return redirect("hall:board", competition.pk)


@login_required
@require_POST
def play_on(request: SignedInRequest, competition_id: int) -> HttpResponse:
    _, competition = open_competition(request.user, competition_id, Power.ORGANISE)
    table_changes.play_on(request.user, competition)
    return redirect("hall:board", competition.pk)


@login_required
@require_POST
def repeat_event(request: SignedInRequest, competition_id: int) -> HttpResponse:
    _, competition = open_competition(request.user, competition_id, Power.ORGANISE)
    with refusals_as_messages(request):
        new = next_event.repeat_event(request.user, competition)
        messages.success(request, f"{new} is set up, and everyone from last time is on its list.")
        return redirect("hall:desk", new.pk)
    return redirect("hall:board", competition.pk)
