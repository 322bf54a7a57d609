"""A match, and entering its result."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from tournaments.clubs.permissions import Access, Power
from tournaments.clubs.rendering import club_page
from tournaments.competitions import matches
from tournaments.errors import Invalid
from tournaments.live_play import live_play
from tournaments.models import Match, Result
from tournaments.results import scores
from tournaments.results.forms import ChangeForm, ScoreForm
from tournaments.web.forms import SignedInRequest, posted, showing_refusals, visitor


def match(request: HttpRequest, match_id: int) -> HttpResponse:
    user = visitor(request)
    access, shown = matches.open_match(user, match_id, Power.SCORE if request.method == "POST" else Power.SEE)
    form = ScoreForm(posted(request), shown)
    if user and form.is_valid():
        with showing_refusals(form):
            try:
                scores.enter_result(
                    user, shown, form.chosen_games(), hang_jacks=form.chosen_hang_jacks(), **form.options()
                )
            except scores.ChoiceNeeded as choice:
                return _ask_about_later(request, access, shown, choice)
            messages.success(request, "The result is saved.")
            return redirect(shown.stage.competition)

    results = shown.results.filter(status=Result.Status.STANDS)
    return club_page(
        request,
        access,
        "results/match.html",
        match=shown,
        competition=shown.stage.competition,
        results=results.prefetch_related("sides__line_up", "rating_changes__player"),
        tables=live_play().match_links(user, [shown]),
        form=form if all(side.entry for side in shown.sides.all()) else None,
        seen=scores.fingerprint(shown),
    )


@login_required
@require_POST
def clear_result(request: SignedInRequest, match_id: int) -> HttpResponse:
    access, shown = matches.open_match(request.user, match_id, Power.SCORE)
    form = ChangeForm(request.POST)
    if not form.is_valid():
        raise Invalid("That form was incomplete. Go back to the match and try again.")
    try:
        scores.clear_result(request.user, shown, **form.options())
    except scores.ChoiceNeeded as choice:
        return _ask_about_later(request, access, shown, choice)
    messages.success(request, "The result is cleared.")
    return redirect(shown)


@login_required
@require_POST
def move_match(request: SignedInRequest, match_id: int) -> HttpResponse:
    _, shown = matches.open_match(request.user, match_id)
    matches.play_online(request.user, shown, request.POST.get("to") == "online")
    return redirect(shown)


def _ask_about_later(request: HttpRequest, access: Access, shown: Match, choice: scores.ChoiceNeeded) -> HttpResponse:
    return club_page(
        request,
        access,
        "results/later.html",
        match=shown,
        affected=matches.with_sides().filter(pk__in=choice.affected),
        sent=[(name, value) for name, value in request.POST.items() if name != "later"],
    )
