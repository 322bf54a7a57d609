from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from games.fairness import jack_counts


def explain_shuffle(request: HttpRequest) -> HttpResponse:
    counts = jack_counts.compare_with_odds()
    hands = max((count.hands for count in counts), default=0)
    context = {"counts": counts, "hands": hands, "min_hands": jack_counts.MIN_HANDS}
    return render(request, "games/shuffle.html", context)
