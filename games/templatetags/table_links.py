"""Gives links to live tables to the templates of `tournaments`, whose views cannot import `games`."""

from typing import Any

from django import template

from games.tables import links
from tournaments.accounts.requests import current_user
from tournaments.models import Competition, Match

register = template.Library()
register.simple_tag(links.player_links, name="player_table_links")


@register.simple_tag(takes_context=True)
def match_table_links(context: template.Context, match: Match) -> list[links.TableLink]:
    return links.match_links(current_user(context["request"]), Match.objects.filter(pk=match.pk))


@register.simple_tag(takes_context=True)
def competition_table_links(context: template.Context, competition: Competition) -> dict[str, Any]:
    """Return `own`, the links to the viewer's tables, and `by_match`, one link for each match id.

    Where a match has several tables, `by_match` prefers the table at which the viewer has a seat.
    """
    viewer = current_user(context["request"])
    all_links = links.match_links(viewer, Match.objects.filter(stage__competition=competition))
    own = [link for link in all_links if link.seated]
    return {"own": own, "by_match": {link.match_id: link for link in all_links + own}}
