from typing import Any

from django import template

from tournaments.accounts import recovery_codes
from tournaments.accounts.requests import current_user

register = template.Library()


@register.inclusion_tag("tournaments/accounts/recovery_offer.html", takes_context=True)
def recovery_offer(context: template.RequestContext) -> dict[str, Any]:
    """Offer a recovery code to someone who has no other way back into their account."""
    user = current_user(context.request)
    return {"offered": user and recovery_codes.should_offer(user), "back": context.request.path}
