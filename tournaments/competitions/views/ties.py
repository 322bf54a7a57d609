"""The page on which an organiser settles a tie."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect

from core.forms import post_data, refusals_as_form_errors
from core.stale_pages import StalePage, fingerprint
from tournaments.accounts.requests import SignedInRequest
from tournaments.clubs.permissions import Power
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions import layout, setup
from tournaments.competitions.forms.draw import OrderForm
from tournaments.competitions.progress import tie_decisions
from tournaments.competitions.snapshots import Snapshot
from tournaments.competitions.standings import ties
from tournaments.competitions.views.interrupt_question import asks_before_interrupting, wants_interrupt
from tournaments.competitions.views.later_question import asks_about_later, posted_later


@login_required
@asks_about_later
@asks_before_interrupting
def settle_ties(request: SignedInRequest, competition_id: int) -> HttpResponse:
    access, competition = setup.open_competition(request.user, competition_id, Power.ORGANISE)
    setup.require_drawn(competition)
    snapshot, later = Snapshot(competition), posted_later(request)
    if entry := {str(pk): pk for pk in snapshot.entries}.get(request.POST.get("take_back", "")):
        tie_decisions.reopen_tie(request.user, competition, entry, later, interrupt=wants_interrupt(request))
        return redirect("competitions:settle-ties", competition_id)
    by_key = {fingerprint(tie.place, tie.ids): tie for tie in tie_decisions.open_ties(snapshot)}
    if request.method == "POST" and request.POST.get("seen") not in by_key:
        raise StalePage("The table")
    key = request.POST.get("seen") or request.GET.get("tie", "")
    key = key if key in by_key else next(iter(by_key), "")
    tie = by_key.get(key)
    form = tie and OrderForm(None if "play_off" in request.POST else post_data(request), tie)
    if tie and "play_off" in request.POST:
        tie_decisions.set_play_off(request.user, competition, tie.ids, later)
        return redirect(competition)
    if form and form.is_valid():
        with refusals_as_form_errors(form):
            tie_decisions.set_order(request.user, competition, list(form.cleaned_data.values()), later)
            return redirect(competition)
    play_offs = [(snapshot.entries_in(stage), snapshot.matches_in(stage)) for stage in snapshot.play_offs]
    context: dict[str, Any] = {
        "table": tie and layout.group_heading(snapshot, snapshot.stages[0], tie.group),
        "holds_up": tie in ties.ties_awaiting_decision(snapshot),
        "others": [(other_key, other) for other_key, other in by_key.items() if other is not tie],
        "chosen": [[snapshot.entries[pk] for pk in order] for order in snapshot.stages[0].chosen_orders],
        "play_offs": [(tied, any(match.has_result for match in matches)) for tied, matches in play_offs if tied],
    }
    context |= {"competition": competition, "form": form, "seen": key, "tie": tie}
    return render_club_page(request, access, "tournaments/competitions/ties.html", **context)
