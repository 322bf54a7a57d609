"""The page that asks whether a change should go ahead although it would stop a match in play."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse

from core.forms import hide_posted_field
from core.refusals import is_from_script
from core.stale_pages import fingerprint
from tournaments.accounts.requests import current_user
from tournaments.clubs.permissions import get_access
from tournaments.clubs.views.rendering import render_club_page
from tournaments.competitions.matches.in_play import InPlay
from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.competitions.views.later_question import fields_to_resend
from tournaments.models import Report


def wants_interrupt(request: HttpRequest) -> bool:
    return request.POST.get("interrupt") == "yes"


def asks_before_interrupting(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Decorate a view so that `InPlay` shows a confirmation page, which resends the form with `interrupt=yes`."""

    @wraps(view)
    def wrapper(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return _run_if_answer_applies(view, request, arguments)
        except InPlay as question:
            affected = list(matches_with_sides().filter(pk__in=question.affected))
            if is_from_script(request) or not affected:
                raise
            competition = affected[0].stage.competition
            sent = fields_to_resend(request, "csrfmiddlewaretoken", "form_key", "interrupt", "in_play_seen")
            access = get_access(current_user(request), competition.club)
            context = {"competition": competition, "affected": affected, "keeps_reports": question.keeps_reports}
            context |= {"sent": sent, "seen": _fingerprint_at_stake(question), "asked_before": wants_interrupt(request)}
            return render_club_page(request, access, "tournaments/competitions/confirm_interruption.html", **context)

    return wrapper


def _run_if_answer_applies(
    view: Callable[..., HttpResponse], request: HttpRequest, arguments: dict[str, Any]
) -> HttpResponse:
    """Run the view. Accept `interrupt=yes` only if the affected matches and reports are those that the user saw."""
    if wants_interrupt(request) and "in_play_seen" in request.POST:
        try:
            with hide_posted_field(request, "interrupt"):
                return view(request, **arguments)
        except InPlay as question:
            if _fingerprint_at_stake(question) != request.POST["in_play_seen"]:
                raise
    return view(request, **arguments)


def _fingerprint_at_stake(question: InPlay) -> str:
    reports = Report.objects.filter(match__in=question.affected).order_by("match", "position")
    return fingerprint(question.affected, reports.values_list("match", "position", "score"))
