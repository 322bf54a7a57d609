"""Template tags that put today's deals, and a club's weekly deals, on other pages."""

from typing import Any

from django import template

from games.daily import results, streaks
from games.daily.schedules import Schedule
from games.duplicate.standings import Standing
from games.models import DealSet
from games.play import participants
from tournaments.accounts.requests import current_user
from tournaments.clubs.permissions import Access, Power
from tournaments.clubs.views.rendering import absolute_url

register = template.Library()


@register.inclusion_tag("games/daily/card.html", takes_context=True)
def deals_card(context: template.RequestContext, access: Access | None = None) -> dict[str, Any]:
    """Offer today's deals or, given access to a club, its weekly deals. Only those who may play are offered them."""
    schedule, person = Schedule(access.club if access else None), participants.from_request(context.request)
    if not (schedule.is_on and (access.has(Power.PLAY) if access else person.may_host)):
        return {}
    return {
        "schedule": schedule,
        "attempt": results.find_attempt(schedule.find_set(schedule.current_day()), person) if person else None,
        "streak": streaks.count_streak(schedule, person.user) if person.user else 0,
        "is_guest": person.user is None,
    }


@register.inclusion_tag("games/daily/chat_line.html", takes_context=True)
def chat_line(context: template.RequestContext, deal_set: DealSet, own: Standing | None) -> dict[str, Any]:
    """Show a streak and a line for a chat to someone who has finished a day's or a week's deals."""
    if own is None or own.share is None or own.played < deal_set.deals.count():
        return {}
    scheduled, schedule, user = deal_set.scheduled, Schedule(deal_set.club), current_user(context.request)
    is_current = scheduled.day == schedule.current_day()
    streak = streaks.count_streak(schedule, user) if user and is_current else 0
    return {
        "line": results.write_chat_line(schedule, scheduled.day, own, streak),
        "link": absolute_url(context.request, schedule.get_absolute_url()),
        "is_guest": user is None,
    }
