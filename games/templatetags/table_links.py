"""Template tags with which `tournaments` pages link to live tables, since that app's views cannot import `games`."""

from django import template
from django.urls import reverse

from games.play.participants import from_request
from games.play.table_state import open_tables
from games.tables import links
from tournaments.accounts.requests import current_user
from tournaments.models import Competition, Match

register = template.Library()
register.simple_tag(links.player_links, name="player_table_links")


@register.simple_tag(takes_context=True)
def match_table_links(context: template.Context, match: Match) -> list[links.TableLink]:
    return links.match_links(current_user(context["request"]), Match.objects.filter(pk=match.pk))


@register.simple_tag(takes_context=True)
def link_to_continue(context: template.Context) -> links.TableLink | None:
    return links.link_to_continue(from_request(context["request"]))


@register.simple_tag
def watch_links(competition: Competition) -> dict[int, str]:
    """Return the address of one open table of each match, by match id. These are the same for every viewer."""
    tables = open_tables().filter(match__stage__competition=competition, match__state__in=Match.OPEN)
    return {match_id: reverse("games:table", args=[code]) for match_id, code in tables.values_list("match", "code")}


@register.simple_tag(takes_context=True)
def own_table_links(context: template.Context, competition: Competition) -> list[links.TableLink]:
    """Return links to the competition's open tables at which the viewer has a seat."""
    viewer = current_user(context["request"])
    return links.own_competition_links(viewer, competition) if viewer else []
