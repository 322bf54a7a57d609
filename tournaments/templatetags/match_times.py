from datetime import datetime

from django import template
from django.utils import formats, timezone
from django.utils.html import format_html

from tournaments.competitions.snapshots import MatchSnapshot
from tournaments.models import Match, User

register = template.Library()


@register.simple_tag(takes_context=True)
def match_time(context: template.Context, match: Match | MatchSnapshot, moment: datetime, pattern: str) -> str:
    """Render a match's time in the page's time zone or, for an online match, in the reader's own."""
    reader = context.get("user")
    own_zone = reader.time_zone if match.online and isinstance(reader, User) else ""
    with timezone.override(own_zone or timezone.get_current_timezone()):
        local = timezone.localtime(moment)
    return format_html('<time datetime="{}">{}</time>', local.isoformat(), formats.date_format(local, pattern))
