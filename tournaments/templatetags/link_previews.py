"""Gives each page its title, and the Open Graph tags from which a chat builds a preview of a link.

A preview says what a page is about only if the page is public. Any other page gets the site's own preview.
"""

from collections.abc import Callable
from html import unescape
from typing import Any

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.text import Truncator

from tournaments.clubs.permissions import Access, Power
from tournaments.competitions.sharing import announcements

register = template.Library()

_SITE_NAME = "All Fours"
_SITE_DESCRIPTION = "Tournaments, leagues, ratings and live play for the All Fours card games."
_DESCRIPTION_LENGTH = 200
#: A route with one of these parameters opens only for whoever holds its link, and shows that person's affairs.
_SECRETS = {"token", "key"}
#: Chats also read a page's title, so such a page has one of these in place of its own.
_SECRET_TITLES = {"hall": "Your private link", "clubs": "An invitation"}


def _describe_club(page: template.Context) -> str:
    club = page["club"]
    return " · ".join(filter(None, [club.meets, club.about])) or f"What is on at {club}, with its results and ratings."


def _describe_event(page: template.Context) -> str:
    event = page["competition"]
    facts = " · ".join([*announcements.when_and_where(event), announcements.describe_play(event)])
    return f"{facts}. {announcements.describe_state(event)} {event.description}"


def _describe_match(page: template.Context) -> str:
    return f"{' v '.join(map(str, page['match'].sides.all()))}, in {page['competition']}."


#: The public pages that are most often shared, by URL name.
_DESCRIBERS: dict[str, Callable[[template.Context], str]] = {
    "overview:club": _describe_club,
    "overview:team": lambda page: f"The fixtures, results and squad of {page['team']}.",
    "clubs:news": lambda page: f"The news of {page['club']}.",
    "clubs:post": lambda page: page["post"].text or f"News from {page['club']}.",
    "joining:ask": _describe_club,
    "overview:competitions": lambda page: f"The coming and past events of {page['club']}.",
    "overview:results": lambda page: f"The latest results at {page['club']}.",
    "competitions:detail": _describe_event,
    "competitions:enter": _describe_event,
    "hall:screen": _describe_event,
    "results:match": _describe_match,
    "leagues:list": lambda page: f"The leagues of {page['club']}, and who has won them.",
    "leagues:season": lambda page: f"The tables, fixtures and results of {page['season']}.",
    "leagues:division": lambda page: f"The table, fixtures and results of {page['competition']}.",
    "leagues:series": lambda page: f"The standings of {page['series']}.",
    "games:table": lambda _: "A game of cards online. Take a seat, or watch.",
    "ratings:leaderboard": lambda page: f"The ratings of the players of {page['club']}.",
    "players:detail": lambda page: f"The rating and results of {page['player']} at {page['club']}.",
}


@register.simple_block_tag(takes_context=True)
def title_and_preview(context: template.Context, content: str) -> str:
    """Render the page's title, which is `content`, and its preview."""
    request: HttpRequest | None = getattr(context, "request", None)
    tags: dict[str, Any] = {"title": " ".join(unescape(content).split())}
    tags |= {"heading": _SITE_NAME, "description": _SITE_DESCRIPTION}
    if request and (route := request.resolver_match):
        origin = settings.SITE_URL or f"{request.scheme}://{request.get_host()}"
        tags["image"] = origin + static("core/preview.png")
        if _SECRETS & route.kwargs.keys():
            title = _SECRET_TITLES.get(route.namespace, "A link for you alone")
            tags |= {"title": f"{title} · {_SITE_NAME}", "heading": title, "is_secret": True}
        elif _is_public(context, route.view_name):
            tags |= {"heading": tags["title"].removesuffix(f" · {_SITE_NAME}"), "url": origin + request.get_full_path()}
            # A form's answer may be another page, with another context.
            describe = None if request.method == "POST" else _DESCRIBERS.get(route.view_name)
            if describe:
                tags["description"] = Truncator(" ".join(describe(context).split())).chars(_DESCRIPTION_LENGTH)
            elif club := context.get("club"):
                tags["description"] = f"The events, results and ratings of {club}."
    return render_to_string("core/title_and_preview.html", tags)


def _is_public(context: template.Context, view_name: str) -> bool:
    """Return whether a page is known to be open to everyone.

    Chats fetch a page signed out. But a phone's own Share button reads the page as its signed-in owner sees it.
    """
    if "refusal" in context or "request_path" in context:
        return False
    club = context.get("club")
    if club and not Access(None, club, None).has(Power.SEE):
        return False
    return bool(club and view_name in _DESCRIBERS) or not getattr(context.get("user"), "is_authenticated", True)
