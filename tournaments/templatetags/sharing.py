"""Template tags for the buttons that copy text for a chat, and for the addresses of calendar feeds."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django import template
from django.utils import timezone

from tournaments.clubs.views import shared_parts
from tournaments.clubs.views.rendering import absolute_url
from tournaments.competitions.sharing import announcements
from tournaments.competitions.sharing.chat_text import ChatText, chat_texts
from tournaments.competitions.snapshots import Snapshot, load_snapshots
from tournaments.leagues import feeds
from tournaments.leagues.division_summary import DivisionSummary
from tournaments.models import Competition, Season
from tournaments.templatetags.money import fee_text

register = template.Library()
register.filter(announcements.when_and_where)
register.filter(announcements.coming_start)
register.filter(announcements.describe_play)
register.filter(announcements.describe_state)

_BUTTONS = "tournaments/competitions/sharing/chat_buttons.html"


@register.filter
def event_time(moment: datetime, competition: Competition) -> str:
    return announcements.format_time(moment, competition)


@register.inclusion_tag(_BUTTONS, takes_context=True)
def event_chat_buttons(
    context: template.RequestContext, competition: Competition, texts: Sequence[ChatText]
) -> dict[str, Any]:
    return {"texts": texts, "link": absolute_url(context.request, competition.get_absolute_url())}


@register.inclusion_tag(_BUTTONS, takes_context=True)
def division_chat_buttons(context: template.RequestContext, division: Competition) -> dict[str, Any]:
    today = timezone.localdate(timezone=division.zone)
    texts = shared_parts.get_or_build(
        division, ("chat", today), lambda: chat_texts(division.name, [Snapshot(division)], today)
    )
    return {"texts": texts, "link": absolute_url(context.request, context.request.path)}


@register.inclusion_tag(_BUTTONS, takes_context=True)
def season_chat_buttons(
    context: template.RequestContext, season: Season, summaries: Sequence[DivisionSummary]
) -> dict[str, Any]:
    snapshots = [*(summary.snapshot for summary in summaries), *(load_snapshots([season.cup]) if season.cup else [])]
    texts = chat_texts(str(season), snapshots, timezone.localdate())
    return {"texts": texts, "link": absolute_url(context.request, season.get_absolute_url())}


@register.simple_tag(takes_context=True)
def announcement(context: template.RequestContext, competition: Competition) -> str:
    """Return the message that invites a chat to enter an event."""
    facts = [competition.name, *announcements.when_and_where(competition), announcements.describe_play(competition)]
    if fee := fee_text(competition):
        facts.append(f"Entry fee: {fee}")
    link = absolute_url(context.request, competition.get_absolute_url())
    call = f"{announcements.describe_state(competition)}\n{'Enter here: ' if competition.takes_entries else ''}{link}"
    return "\n\n".join(filter(None, ["\n".join(facts), competition.description, call]))


@register.simple_tag(takes_context=True)
def feed_url(context: template.RequestContext, subject: feeds.FeedSubject) -> str:
    return absolute_url(context.request, feeds.feed_path(subject, context["access"].user))
