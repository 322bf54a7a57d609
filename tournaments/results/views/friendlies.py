from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from core.errors import Invalid
from core.forms import post_data, refusals_as_form_errors
from tournaments.accounts.requests import SignedInRequest, current_user
from tournaments.clubs.permissions import Access, Power, find, open_club, require
from tournaments.clubs.views.rendering import render_club_page
from tournaments.models import Club, Result
from tournaments.ratings.history import changes_by_result
from tournaments.results import friendlies
from tournaments.results.fingerprints import result_fingerprint
from tournaments.results.forms.friendlies import FriendlyCorrectionForm, FriendlyForm
from tournaments.results.views.matches import recent_history


@login_required
def new_friendly(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_club(request.user, slug, Power.PLAY)
    own = access.club.players.filter(user=request.user).first()
    form = FriendlyForm(post_data(request), access.club, own)
    if form.is_valid():
        with refusals_as_form_errors(form):
            values, another = form.values(), "another" in request.POST
            if not (access.has(Power.SCORE) or any(own and own.pk in side for side in values["sides"])):
                raise Invalid("You can record only a friendly that you played in. Put yourself on one side.")
            try:
                result = friendlies.record_friendly(request.user, access.club, another=another, **values)
            except friendlies.PossibleDuplicate as question:
                return _ask_if_same(request, access, question.earlier)
            messages.success(request, "The friendly is recorded.")
            return redirect(result)
    return render_club_page(request, access, "tournaments/results/new_friendly.html", form=form, own=own)


def _ask_if_same(request: HttpRequest, access: Access, earlier: Result) -> HttpResponse:
    waiting = earlier.status in friendlies.UNCONFIRMED
    return render_club_page(
        request,
        access,
        "tournaments/results/same_friendly.html",
        result=earlier,
        waiting=waiting,
        may_confirm=waiting and friendlies.can_answer(access, earlier),
        sent=[(name, value) for name, values in request.POST.lists() for value in values],
    )


def result_detail(request: HttpRequest, result_id: int) -> HttpResponse:
    user, results = current_user(request), Result.objects.select_related("club", "match__stage__competition")
    statuses = [Result.Status.STANDS, *friendlies.UNCONFIRMED]
    result = find(results.prefetch_related("sides__line_up"), pk=result_id, status__in=statuses)
    waiting = result.status in friendlies.UNCONFIRMED
    power = Power.SCORE if request.method == "POST" else Power.PLAY if waiting else Power.SEE
    access, form = require(user, result.club, power), None
    may_change = access.has(Power.SCORE) and (result.match is None or result.is_voided)
    if user and may_change and all(result.line_ups):
        form = FriendlyCorrectionForm(post_data(request), access.club, None, result)
        if form.is_valid():
            with refusals_as_form_errors(form):
                friendlies.correct_friendly(user, result.pk, seen=result_fingerprint(result), **form.values())
                messages.success(request, "The result is corrected.")
                return redirect(result)
    return render_club_page(
        request,
        access,
        "tournaments/results/result.html",
        result=result,
        form=form,
        waiting=waiting,
        may_answer=waiting and friendlies.can_answer(access, result),
        may_clear=may_change or friendlies.is_own_report(user, result),
        changes=changes_by_result([result]).get(result.pk),
        history=recent_history(access.club, result),
    )


@login_required
@require_POST
def answer_friendly(request: SignedInRequest, result_id: int) -> HttpResponse:
    agrees, seen = request.POST.get("agrees") == "yes", request.POST.get("seen")
    return redirect(friendlies.answer_friendly(request.user, result_id, agrees=agrees, seen=seen))


@login_required
@require_POST
def clear_friendly(request: SignedInRequest, result_id: int) -> HttpResponse:
    friendlies.clear_friendly(request.user, result_id, request.POST.get("seen"))
    return redirect("overview:results", find(Club.objects.all(), results__pk=result_id).slug)
