from zoneinfo import ZoneInfo

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from core.errors import Conflict, Invalid
from core.forms import conflict_as_message, post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Power
from tournaments.clubs.time_zones import time_zone_names
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.matches.bookings import DoubleBooked
from tournaments.competitions.matches.match_queries import open_match
from tournaments.leagues.forms.scheduling import MoveMatchForm, ProposalForm
from tournaments.leagues.scheduling import arranging, exemptions, rescheduling
from tournaments.models import Match, Season, User
from tournaments.results.reports import find_own_side


@login_required
def arrange(request: SignedInRequest, match_id: int) -> HttpResponse:
    user = request.user
    access, match = open_match(user, match_id, Power.PLAY)
    season, moving = rescheduling.require_season(match), request.POST.get("about") == "move"
    zone = rescheduling.display_zone(user, match)
    times = ProposalForm(None if moving else post_data(request), initial={"time_zone": zone})
    times.fields["time_zone"].disabled = not match.online
    if not (user.time_zone or times.is_bound) and match.online:
        times.fields["time_zone"].widget.attrs["data-local-zone"] = True
    starts_at = match.starts_at and match.starts_at.astimezone(season.zone).replace(tzinfo=None)
    current = {"starts_at": starts_at, "venue": str(match.venue or "")}
    move = MoveMatchForm(request.POST if moving else None, initial=current)
    if (times.is_valid() and _propose(user, match, times)) or (move.is_valid() and _move(user, match, move)):
        return redirect(request.path)

    sides, own = match.sides.all(), find_own_side(user, match)
    to_play = match.state == Match.State.READY and not match.postponed and not match.queued_at
    context = {
        "match": match,
        "season": season,
        "competition": match.stage.competition,
        "seen": rescheduling.schedule_fingerprint(match),
        "own": own,
        "offers": [(offer, sides[offer.position]) for offer in arranging.open_proposals(match)],
        "now": timezone.now(),
        "claim_from": arranging.claimable_from(match),
        "claim_refusal": own and arranging.explain_refused_claim(user, match, own),
        "exemption": to_play and exemptions.no_show_exemption(season, match),
        "policy": Season.Deadline(season.at_deadline).label,
        "may_move": access.has(Power.ORGANISE) and match.state in (Match.State.READY, Match.State.WAITING),
    }
    return render_club_page(request, access, "tournaments/leagues/arrange.html", times=times, move=move, **context)


@login_required
@require_POST
def accept_time(request: SignedInRequest, match_id: int, proposal_id: int) -> HttpResponse:
    match = open_match(request.user, match_id)[1]
    try:
        arranging.accept_proposal(request.user, match, proposal_id)
        messages.success(request, "That time is agreed.")
        if match.online and (zone := request.POST.get("time_zone")) in time_zone_names():
            User.objects.filter(pk=request.user.pk, time_zone="").update(time_zone=zone)
    except (Conflict, Invalid) as refusal:
        messages.error(request, refusal.message)
    return redirect("leagues:arrange", match.pk)


@login_required
@require_POST
def claim_no_show(request: SignedInRequest, match_id: int) -> HttpResponse:
    match = open_match(request.user, match_id)[1]
    with conflict_as_message(request):
        arranging.claim_no_show(request.user, match, request.POST.get("seen"))
        return redirect(match)
    return redirect("leagues:arrange", match.pk)


@login_required
@require_POST
def postpone(request: SignedInRequest, match_id: int) -> HttpResponse:
    with conflict_as_message(request):
        rescheduling.postpone_match(request.user, open_match(request.user, match_id)[1], request.POST.get("seen"))
    return redirect("leagues:arrange", match_id)


def _propose(user: User, match: Match, form: ProposalForm) -> bool:
    data = form.cleaned_data
    with refusals_as_form_errors(form):
        typed = filter(None, (data[name] for name in ("times", "second", "third")))
        arranging.propose_times(user, match, [time.replace(tzinfo=ZoneInfo(data["time_zone"])) for time in typed])
        if match.online:
            User.objects.filter(pk=user.pk).update(time_zone=data["time_zone"])
    return not form.errors


def _move(user: User, match: Match, form: MoveMatchForm) -> bool:
    with refusals_as_form_errors(form):
        try:
            rescheduling.move_match(user, match, **form.cleaned_data)
        except DoubleBooked:
            form.clashes = True
            raise
    return not form.errors
