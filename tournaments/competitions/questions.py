"""Asking an organiser, on a page, what should become of later matches."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse

from tournaments.clubs.permissions import Access, access
from tournaments.clubs.rendering import club_page
from tournaments.competitions.consequences import ChoiceNeeded, Later
from tournaments.competitions.matches import with_sides
from tournaments.web.forms import visitor


def later_of(request: HttpRequest) -> Later | None:
    choices: dict[object, Later] = {"void": "void", "stand": "stand"}
    return choices.get(request.POST.get("later"))


def ask(request: HttpRequest, granted: Access, affected: list[int], back: str, **context: Any) -> HttpResponse:
    """A page that sends the same form again, with the answer."""
    sent = [(name, value) for name, values in request.POST.lists() for value in values if name != "later"]
    context |= {"affected": with_sides().filter(pk__in=affected), "sent": sent, "back": back}
    return club_page(request, granted, "competitions/confirm.html", **context)


def asks_about_later(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def asking(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except ChoiceNeeded as choice:
            competition = with_sides().get(pk=choice.affected[0]).stage.competition
            return ask(
                request, access(visitor(request), competition.club), choice.affected, competition.get_absolute_url()
            )

    return asking
