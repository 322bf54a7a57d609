"""The page that asks an organiser what to do with later matches that a change would void."""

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


def fields_to_resend(request: HttpRequest, *skipped: str) -> list[tuple[str, str]]:
    return [(name, value) for name, values in request.POST.lists() for value in values if name not in skipped]


def posted_later(request: HttpRequest) -> Later | None:
    choices: dict[object, Later] = {"void": "void", "stand": "stand"}
    return choices.get(request.POST.get("later"))


def render_question(
    request: HttpRequest, access: Access, affected: list[int], back: str, **context: Any
) -> HttpResponse:
    """Render the page that asks whether to void the `affected` matches. It resends the form with `later` added."""
    sent = fields_to_resend(request, "later", "affected", "previewed")
    context |= {"affected": matches_with_sides().filter(pk__in=affected), "sent": sent, "back": back}
    context["asked_before"] = "previewed" in request.POST
    return render_club_page(request, access, "tournaments/competitions/confirm_change.html", **context)


def asks_about_later(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Decorate a view so that `ChoiceNeeded` shows a page that asks whether to void the later matches.

    If the change has come to affect a match that the page did not list, the organiser is asked again.
    """

    @wraps(view)
    def wrapper(request: HttpRequest, **arguments: Any) -> HttpResponse:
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
            access, back = get_access(current_user(request), competition.club), competition.get_absolute_url()
            return render_question(request, access, choice.affected, back, competition=competition)

    return wrapper
