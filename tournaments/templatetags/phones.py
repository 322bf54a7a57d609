"""Shows phone numbers to those who may see them. The tags need `access`, which no shared, cached part of a page has."""

from typing import Any

from django import template
from django.utils.html import format_html

from tournaments.clubs.phone_numbers import dial_string, players_with_visible_phones
from tournaments.models import Match, Player

register = template.Library()


@register.filter
def phone_link(phone: str) -> str:
    return format_html('<a class="together" href="tel:{}">{}</a>', dial_string(phone), phone)


@register.simple_tag(takes_context=True)
def phone_of(context: template.Context, player: Player) -> str:
    """Render a player's number as a link that dials it, or nothing if the viewer may not see it."""
    is_visible = player.phone and players_with_visible_phones(context["access"]).filter(pk=player.pk).exists()
    return format_html("<p>Phone: {}</p>", phone_link(player.phone)) if is_visible else ""


@register.inclusion_tag("tournaments/clubs/captains_phones.html", takes_context=True)
def captains_phones(context: template.Context, match: Match) -> dict[str, Any]:
    """Show the numbers of a match's captains that the viewer may see, other than the viewer's own."""
    access, sides = context["access"], match.sides.all()
    team_ids = [side.entry.team_id for side in sides if side.entry and side.entry.team_id]
    if not (team_ids and access.role):
        return {}
    captains = players_with_visible_phones(access).filter(captaincies__in=team_ids).exclude(user=access.user)
    return {"captains": captains.values_list("name", "captaincies__name", "phone")}
