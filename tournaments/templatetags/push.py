from typing import Any

from django import template
from django.urls import reverse

from tournaments.accounts.requests import current_user
from tournaments.clubs import private_links
from tournaments.models import Player
from tournaments.notices.push import keys, subscriptions

register = template.Library()


@register.inclusion_tag("tournaments/notices/push_switch.html", takes_context=True)
def push_switch(context: template.Context, player: Player | None = None, explain: bool = False) -> dict[str, Any]:
    """Render the switch for web push, for a private link's player or else for the account.

    It is hidden in a browser that cannot have push, unless it is to `explain` why.
    """
    request = context["request"]
    if player:
        owner = subscriptions.owner_behind_link(player, current_user(request))
        url = reverse("notices:link-push", args=[private_links.token_for(player)])
    else:
        owner, url = request.user, reverse("notices:push")
    is_on = subscriptions.is_subscribed(owner, request.session)
    return {"url": url, "key": keys.public_key(), "is_on": is_on, "by_link": owner == player, "explain": explain}
