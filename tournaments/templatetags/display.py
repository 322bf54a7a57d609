"""Small filters that every template has."""

from collections.abc import Iterable

from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.filter
def signed(number: float) -> str:
    """A rating change: +12, −7, or 0."""
    whole = round(number)
    return f"{whole:+}".replace("-", "−") if whole else "0"


@register.filter
def scoreline(games: Iterable[int] | None) -> str:
    return "–".join(map(str, games or ()))


@register.filter
def initials(name: object) -> str:
    return "".join(word[0] for word in str(name).split()[:2]).upper()


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, route: str, label: str) -> str:
    """A link to one of the club's pages, marked if it is the one being shown."""
    url = reverse(route, args=[context["club"].slug])
    current = "page" if context.request.path == url else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, label)


@register.filter
def most(numbers: Iterable[int]) -> int:
    return max(numbers)


@register.filter
def direction(change: float) -> str:
    return "up" if round(change) > 0 else "down" if round(change) < 0 else ""
