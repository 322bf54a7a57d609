"""The filters and tags that every template can use without loading them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime

import segno
from django import template
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.safestring import mark_safe

import engine
from engine import cards
from engine.text.words import join_with_and
from tournaments.accounts.withholding import notice_is_deliverable
from tournaments.competitions.house_rules import describe_house_rules
from tournaments.models import Competition, Match, Result, User
from tournaments.pairing.match_rules import format_score
from tournaments.results import fingerprints

register = template.Library()
register.filter("join_and", join_with_and)


@register.filter
def signed(number: float, places: int = 0) -> str:
    """Format a rating change as +12, −7 or 0."""
    return f"{number:+.{places}f}".replace("-", "−") if round(number, places) else "0"


@register.filter
def percent(chance: float) -> str:
    """Format a chance as a percentage. Nothing at cards is certain, so it never rounds to 0% or 100%."""
    return "<1%" if chance < 0.005 else ">99%" if chance >= 0.995 else f"{chance:.0%}"


@register.filter(expects_localtime=True)
def day_and_time(moment: date | datetime) -> str:
    """Format a date, with its time if it has one other than midnight."""
    timed = isinstance(moment, datetime) and (moment.hour or moment.minute)
    return date_format(moment, "D j M Y, H:i" if timed else "D j M Y")


@register.filter
def fingerprint(row: Match | Result) -> str:
    """Return the value for a form's hidden `seen` field."""
    return fingerprints.match_fingerprint(row) if isinstance(row, Match) else fingerprints.result_fingerprint(row)


@register.filter
def scoreline(games: Iterable[int] | None) -> str:
    return format_score(games or ())


@register.filter
def keep_score_together(text: str) -> str:
    """Stop a line from breaking inside a score such as 4–1."""
    return text.replace("–", "–\N{WORD JOINER}")


@register.filter
def figure(number: int) -> str:
    """Format a score, with a true minus sign if it is below nil."""
    return format_score([number])


@register.filter
def card_label(card: engine.Card) -> str:
    return cards.label(card)


@register.filter
def initials(name: object) -> str:
    firsts = (next(filter(str.isalnum, word), "") for word in str(name).split())
    return "".join(firsts)[:2].upper() or str(name)[:1]


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, route: str, label: str, *within: str) -> str:
    """Render a link to one of a club's pages, marked as current on that page and under any of the paths in `within`."""
    url = reverse(route, args=[context["club"].slug])
    path = context.request.path
    # A division's pages have the same addresses as any competition's, but belong under the Leagues tab.
    if getattr(context.get("competition"), "season_id", None):
        path = "/seasons/"
    current = (
        "page" if path == url or path.startswith(within if route == "overview:club" else (url, *within)) else "false"
    )
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, label)


@register.filter
def maximum(numbers: Iterable[int]) -> int:
    return max(numbers)


@register.filter
def direction(change: float) -> str:
    return "up" if round(change) > 0 else "down" if round(change) < 0 else ""


@register.filter
def get(mapping: Mapping[object, object] | str, key: object) -> object:
    """Return a mapping's value for a key, or None. Django passes an empty string for a missing variable."""
    return mapping.get(key) if isinstance(mapping, Mapping) else None


@register.simple_tag
def house_rules_of(competition: Competition) -> list[str]:
    """Describe how a competition's rules differ from its preset, except for the target, which pages always show."""
    if not competition.has_rules:
        return []
    usual_target = engine.PRESETS[competition.preset].rules.target
    return describe_house_rules(competition.preset, replace(competition.game_rules, target=usual_target))


@register.simple_tag
def unread_notices(user: User) -> int:
    return user.notices.filter(notice_is_deliverable(), read_at=None).count()


@register.filter
def zone_label(time_zone: str) -> str:
    """Format a time zone for people. America/Port_of_Spain becomes "Port of Spain time"."""
    return time_zone if time_zone == "UTC" else f"{time_zone.rpartition('/')[2].replace('_', ' ')} time"


@register.filter
def webcal(url: str) -> str:
    """Return a feed's address with the `webcal:` scheme, which opens a calendar app."""
    return f"webcal:{url.partition(':')[2]}"


@register.filter
def qr_code(link: str) -> str:
    return mark_safe(
        segno.make(link, error="l", micro=False).svg_inline(omitsize=True, border=3, light="#fff", title="QR code")
    )


@register.filter
def at(items: Sequence[object], index: int) -> object:
    return items[index]
