"""Asking an organiser, on a page, what should become of later matches."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse

from core.forms import hide_posted_field
from tournaments.accounts.requests import current_user
from tournaments.clubs.permissions import Access, get_access
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.competitions.progress.later_matches import ChoiceNeeded, Later

#: The fields that the question's own page adds to the form.
_OWN_FIELDS = ("later", "affected", "previewed")


def posted_later(request: HttpRequest) -> Later | None:
    choices: dict[object, Later] = {"void": "void", "stand": "stand"}
    return choices.get(request.POST.get("later"))


def render_question(
    request: HttpRequest, granted: Access, affected: list[int], back: str, **context: Any
) -> HttpResponse:
    """Return a page that sends the same form again, with the answer."""
    sent = [(name, value) for name, values in request.POST.lists() for value in values if name not in _OWN_FIELDS]
    context |= {"affected": matches_with_sides().filter(pk__in=affected), "sent": sent, "back": back}
    context["asked_before"] = "previewed" in request.POST
    return render_club_page(request, granted, "tournaments/competitions/confirm_change.html", **context)


def asks_about_later(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Answer `ChoiceNeeded` with the question's page. An answer covers only the matches which that page listed."""

    @wraps(view)
    def asking(request: HttpRequest, **arguments: Any) -> HttpResponse:
        listed = set(request.POST.getlist("affected"))
        try:
            if listed and posted_later(request):
                # The change is first tried without the answer, to find out which matches it would reach now.
                try:
                    with hide_posted_field(request, "later"):
                        return view(request, **arguments)
                except ChoiceNeeded as choice:
                    if not set(map(str, choice.affected)) <= listed:
                        raise
            return view(request, **arguments)
        except ChoiceNeeded as choice:
            competition = matches_with_sides().get(pk=choice.affected[0]).stage.competition
            granted, back = get_access(current_user(request), competition.club), competition.get_absolute_url()
            return render_question(request, granted, choice.affected, back, competition=competition)

    return asking
