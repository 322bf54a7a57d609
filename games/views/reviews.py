"""The coach's review of a finished game."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render

import engine
from core.rate_limits import network_key
from games.coach import review_report, reviews
from games.history import records, replays
from games.models import Review
from games.play import participants
from games.views.replays import finished_game
from tournaments.clubs.permissions import find


def review(request: HttpRequest, code: str, number: int) -> HttpResponse:
    """Anyone who may replay the game may have it reviewed. That takes a POST, so that a crawler sets nothing off."""
    game, person = finished_game(request, code, number), participants.from_request(request)
    if request.method == "POST":
        reviews.request_review(
            game, f"user-{person.user.pk}" if person.user else network_key(request.META.get("REMOTE_ADDR", ""))
        )
        return redirect("games:review", code, number)

    names, row = replays.player_names(game), Review.objects.filter(game=game).first()
    context = {
        "game": game,
        "table": game.table,
        "preset": engine.PRESETS[game.table.preset],
        "verdict": replays.describe_outcome(game, names, engine.replay(records.build_record(game))),
        "review": row,
    }
    if row and row.state == Review.State.DONE:
        own_seat = game.table.seats.filter(person.seats).values_list("number", flat=True).first()
        context["report"] = review_report.build_report(game, reviews.load_findings(row), names, own_seat)
        return render(request, "games/review.html", context)
    if row and row.state == Review.State.WAITING:
        context["ahead"] = reviews.count_ahead(row)
    return render(request, "games/review_pending.html", context)


def progress(request: HttpRequest, code: str, number: int) -> HttpResponse:
    row = find(Review.objects.defer("findings"), game=finished_game(request, code, number))
    return JsonResponse({"state": row.state, "progress": row.progress})
