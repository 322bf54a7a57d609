"""Tells a member, and the organisers, that the member's name is on the list but not yet linked to their account."""

from typing import Any

from django import template

from tournaments.clubs import claims
from tournaments.clubs.namesakes import with_labels
from tournaments.clubs.permissions import Access, Power

register = template.Library()

#: An organiser sees this many at a time above a page. The members page has them all.
_MOST_SHOWN = 5


@register.inclusion_tag("tournaments/clubs/claims.html", takes_context=True)
def claim_notices(context: template.Context, offer_listing: bool = False) -> dict[str, Any]:
    """With `offer_listing`, a member who has no player and no claim is offered a place on the list."""
    access: Access = context["access"]
    club, organises = access.club, access.has(Power.ORGANISE)
    found = claims.pending_claims(club, None if organises else access.user) if access.has(Power.PLAY) else []
    own = next((claim for claim in found if claim.membership.user == access.user), None)
    may_offer = offer_listing and not organises and access.has(Power.PLAY)
    return {
        "club": club,
        "csrf_token": context.get("csrf_token"),
        "to_settle": [(each.membership, with_labels(each.players)) for each in found[:_MOST_SHOWN]]
        if organises
        else [],
        "own": None if organises else own,
        "unlisted": may_offer and not own and not club.players.filter(user=access.user).exists(),
    }
