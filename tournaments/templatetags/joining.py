"""Shows a stranger how to join a club, and an organiser the requests that are waiting."""

from typing import Any

from django import template

from tournaments.clubs import join_requests
from tournaments.clubs.permissions import Access, Power
from tournaments.joining import inbox, squads

register = template.Library()

#: The club's home page shows this many requests of each kind, and links to the rest.
_MAX_SHOWN = 2


@register.inclusion_tag("tournaments/joining/offer.html", takes_context=True)
def offer_to_join(context: template.Context, is_main: bool) -> dict[str, Any]:
    """Show a stranger the button that asks to join, or the state of their request. `is_main` makes the button big."""
    access: Access = context["access"]
    if access.has(Power.PLAY):
        return {}
    return {
        "club": access.club,
        "csrf_token": context.get("csrf_token"),
        "is_main": is_main,
        "pending": join_requests.pending_request(access.user, access.club),
        "objection": join_requests.find_objection(access.user, access.club),
    }


@register.inclusion_tag("tournaments/joining/waiting.html", takes_context=True)
def waiting_requests(context: template.Context) -> dict[str, Any]:
    access: Access = context["access"]
    if not access.has(Power.ORGANISE):
        return {}
    club = access.club
    pending, registered = join_requests.pending_requests(club), squads.waiting_requests(club)
    cards = inbox.build_cards(club, pending.select_related("user")[:_MAX_SHOWN])
    squad_requests = list(registered[:_MAX_SHOWN])
    return {
        "club": club,
        "csrf_token": context.get("csrf_token"),
        "cards": cards,
        "squad_requests": squad_requests,
        "count": pending.count() + registered.count() if cards or squad_requests else 0,
    }
