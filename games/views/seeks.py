"""The pages of "Find a game": choosing the game, and waiting for people who want it too."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render

import engine
from core.forms import conflict_as_message, post_data, refusals_as_form_errors
from core.refusals import is_from_script
from games import rate_limits
from games.matchmaking import seeks
from games.matchmaking.forms import SeekForm
from games.play import participants
from games.views import admission


def find_game(request: HttpRequest) -> HttpResponse:
    admission.require_host(request)
    person, data = participants.from_request(request), post_data(request)
    initial = {"preset": (data or request.GET).get("preset")}
    # The lobby's buttons send only the game, so a guest who has not yet given a name is asked for one.
    is_nameless = not (person.user or person.guest_name)
    form = SeekForm(None if is_nameless and "name" not in request.POST else data, person, initial=initial)
    if form.is_valid():
        with refusals_as_form_errors(form):
            person = admission.admit_person(request, form.cleaned_data.get("name", ""))
            seeks.start(person, form.cleaned_data["preset"], admission.origin_of(request))
            return redirect("games:waiting")
    return render(request, "games/matchmaking/find_game.html", {"form": form})


def waiting(request: HttpRequest) -> HttpResponse:
    """Show the waiting page. Its script posts here for news, and so do its buttons."""
    person, action = participants.from_request(request), request.POST.get("do")
    if (seek := seeks.find_seek(person)) is None:
        return JsonResponse({"go_to": request.path}) if is_from_script(request) else redirect("games:lobby")
    if request.method != "POST":
        context = {"title": engine.PRESETS[seek.preset].title, "news": _news(seeks.describe(seek))}
        return render(request, "games/matchmaking/waiting.html", context)
    rate_limits.SEEK_CHECKS.spend(person.keys[0])
    if action == "cancel":
        seeks.cancel(person)
        return redirect("games:lobby")
    if action == "away":
        seeks.step_away(person)
        return HttpResponse(status=204)
    if action == "bots":
        with conflict_as_message(request):
            return redirect(seeks.check(person, admission.origin_of(request), with_bots=True).table or request.path)
        return redirect(request.path)
    return JsonResponse(_news(seeks.check(person, admission.origin_of(request))))


def _news(progress: seeks.Progress) -> dict[str, object]:
    missing = progress.needed - progress.present
    status = "Waiting for an opponent" if progress.needed == 2 else f"{progress.present} of {progress.needed} are here"
    bots = "Play a bot instead" if progress.needed == 2 else f"Start with {missing} bot{'s' * (missing != 1)}"
    return {
        "go_to": progress.table and progress.table.get_absolute_url(),
        "status": status if missing else "Taking your seats",
        "seats": [seat < progress.present for seat in range(progress.needed)],
        "bots": bots if progress.offers_bots and missing else "",
    }
