"""A template tag that adds one viewer's highlights and seats to competition markup that all viewers share.

The patterns cannot match text that a user typed, because templates escape quotation marks and angle brackets.
"""

import re
from collections.abc import Collection, Iterable
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()

_ENTRIES = re.compile(r'class="([^"]*)" data-entries="([\d ]*)"')
_WATCH_LINK = re.compile(r'<a data-match="(\d+)" href="[^"]*">Watch</a>')


@register.simple_block_tag
def personalise(content: str, own_entries: Collection[int], own_tables: Iterable[Any] = ()) -> SafeString:
    """Add the class "own" to the viewer's entries, and turn "Watch" into "Sit down" where they have a seat."""
    entry_ids, seats = set(map(str, own_entries)), {str(link.match_id): link.url for link in own_tables}

    def highlight(element: re.Match[str]) -> str:
        classes = element[1] if entry_ids.isdisjoint(element[2].split()) else f"{element[1]} own".strip()
        return f'class="{classes}"'

    def offer_seat(link: re.Match[str]) -> str:
        return format_html('<a href="{}">Sit down</a>', seats[link[1]]) if link[1] in seats else link[0]

    return SafeString(_WATCH_LINK.sub(offer_seat, _ENTRIES.sub(highlight, content)))
