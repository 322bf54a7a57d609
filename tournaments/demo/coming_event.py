"""Gives an event of the sample club a date next Saturday, and a newcomer who has asked to enter it."""

import calendar
from datetime import datetime, time, timedelta

from django.utils import timezone

from tournaments.competitions.entries.entry_requests import ask_to_enter
from tournaments.competitions.setup import amend_competition
from tournaments.models import Competition, User


def announce_for_saturday(organiser: User, event: Competition) -> None:
    """Announce an event for pairs that has no draw yet."""
    tomorrow = timezone.localdate(timezone=event.zone) + timedelta(days=1)
    saturday = tomorrow + timedelta(days=(calendar.SATURDAY - tomorrow.weekday()) % 7)
    amend_competition(
        organiser,
        event,
        None,
        {},
        starts_at=datetime.combine(saturday, time(19, 30)),
        entries_close_at=datetime.combine(saturday, time(18)),
        venue="The Red Lion, upstairs",
        description="Bring a partner, or find one here. Beginners are welcome, and there are sandwiches at nine.",
    )
    winston = User.objects.named("sample-winston") or User.objects.create_user("sample-winston", name="Winston Alleyne")
    ask_to_enter(winston, event, partner="Pearl Alleyne")
