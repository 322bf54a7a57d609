from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render

from core.rate_limits import network_key
from games.coach import accuracy, review_report, reviews
from games.models import Review
from games.play import participants
from games.views.replays import game_context, get_finished_game
from tournaments.clubs.permissions import Power, find, get_access


def show_review(request: HttpRequest, code: str, number: int) -> HttpResponse:
    """Show a game's review to anyone who may replay it. Only a POST queues a review, so that crawlers cannot."""
    game, person = get_finished_game(request, code, number), participants.from_request(request)
    if request.method == "POST":
        requester = f"user-{person.user.pk}" if person.user else network_key(request.META.get("REMOTE_ADDR", ""))
        reviews.request_review(game, requester)
        return redirect("games:review", code, number)

    review = Review.objects.filter(game=game).first()
    context = game_context(game)
    context["review"] = review
    if review and review.state == Review.State.DONE:
        own_seat = game.table.seats.filter(person.seats).values_list("number", flat=True).first()
        # A private link opens its player's reviews, but not the pages of a private club.
        sees_club = game.table.club and get_access(person.user, game.table.club).has(Power.SEE)
        findings, links = reviews.load_findings(review), accuracy.link_to_accuracies(game) if sees_club else {}
        context["report"] = review_report.build_report(game, findings, context["names"], own_seat, links)
        return render(request, "games/review.html", context)
    if review and review.state == Review.State.WAITING:
        context["ahead"] = reviews.count_ahead(review)
    return render(request, "games/review_pending.html", context)


def review_progress(request: HttpRequest, code: str, number: int) -> HttpResponse:
    review = find(Review.objects.defer("findings"), game=get_finished_game(request, code, number))
    return JsonResponse({"state": review.state, "progress": review.progress})
