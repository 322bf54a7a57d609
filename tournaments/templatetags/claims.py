"""Tells a member, and the organisers, that the member's name is on the list but not yet linked to their account."""

from typing import Any

from django import template

from tournaments.clubs import claims
from tournaments.clubs.namesakes import with_labels
from tournaments.clubs.permissions import Access, Power

register = template.Library()

#: An organiser sees this many claims at a time. Any member can still be linked from the members page.
_MAX_SHOWN = 5


@register.inclusion_tag("tournaments/clubs/claims.html", takes_context=True)
def claim_notices(context: template.Context, offer_listing: bool = False) -> dict[str, Any]:
    """Show an organiser the claims to settle, or a member their own claim.

    With `offer_listing`, a member who has no player and no claim is offered a place on the list.
    """
    access: Access = context["access"]
    club, is_organiser = access.club, access.has(Power.ORGANISE)
    pending = claims.pending_claims(club, None if is_organiser else access.user) if access.has(Power.PLAY) else []
    own = next((claim for claim in pending if claim.membership.user == access.user), None)
    may_offer = offer_listing and not is_organiser and access.has(Power.PLAY)
    to_settle = pending[:_MAX_SHOWN] if is_organiser else []
    return {
        "club": club,
        "csrf_token": context.get("csrf_token"),
        "to_settle": [(claim.membership, with_labels(claim.players)) for claim in to_settle],
        "own": None if is_organiser else own,
        "unlisted": may_offer and not own and not club.players.filter(user=access.user).exists(),
    }
