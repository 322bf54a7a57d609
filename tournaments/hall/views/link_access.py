"""What every view behind a private link shares: finding its player, and explaining a refusal."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from core.errors import Conflict, Forbidden, NotFound
from core.refusals import is_from_script
from tournaments.clubs import private_links
from tournaments.competitions.matches import change_notices
from tournaments.hall.player_status import player_matches
from tournaments.models import Match, Player


def private_link_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Decorate a view so that it is passed the player whose private link is in the URL.

    A refusal is shown on the player's own page, or on a page that links back to it.
    """

    @wraps(view)
    def wrapper(request: HttpRequest, token: str, **ids: int) -> HttpResponse:
        try:
            player = private_links.read_token(token)
        except NotFound as refusal:
            refusal.extra["link_ended"] = True
            if is_from_script(request):
                raise
            return render(request, "tournaments/hall/link_ended.html", {"refusal": refusal}, status=refusal.status)
        try:
            with timezone.override(player.club.time_zone):
                response = view(request, player, token, **ids)
        except (Conflict, Forbidden, NotFound) as refusal:
            if is_from_script(request):
                raise
            if isinstance(refusal, Conflict):
                messages.error(request, refusal.message)
                return redirect("hall:private-link", token)
            response = render_for_link(request, player, token, "tournaments/hall/link_refused.html", refusal=refusal)
            response.status_code = refusal.status
        response["X-Robots-Tag"] = "noindex"
        return response

    return wrapper


def render_for_link(request: HttpRequest, player: Player, token: str, template: str, **context: Any) -> HttpResponse:
    return render(request, template, {"player": player, "club": player.club, "token": token, **context})


def get_own_match(player: Player, match_id: int) -> Match:
    """Return one of the player's matches. If a change has just taken it from them, the refusal says what changed."""
    if match := player_matches(player).filter(pk=match_id).first():
        return match
    change = change_notices.recent_changes(player).filter(Q(match=match_id) | Q(match=None)).first()
    raise NotFound(str(change) if change else "That is not one of your matches.")
