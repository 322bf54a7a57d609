"""Says when the site's day and a club's week turn over, and what is played in each."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.dateformat import format as format_date

import engine
from games.models import DealSet, ScheduledSet
from tournaments.models import Club

#: A set stays open for this long after the next one begins, so that whoever is half-way through can finish.
GRACE = timedelta(hours=1)


@dataclass(frozen=True)
class Schedule:
    """The run of a club's weekly deals or, with no club, of the site's daily deals. A period is a day or a week."""

    club: Club | None = None

    def __str__(self) -> str:
        return "This week’s deals" if self.club else "Today’s deals"

    def get_absolute_url(self) -> str:
        return reverse("daily:weekly", args=[self.club.slug]) if self.club else reverse("daily:today")

    @property
    def is_on(self) -> bool:
        return self.club is None or self.club.has_weekly_deals

    @property
    def unit(self) -> str:
        return "week" if self.club else "day"

    @property
    def length(self) -> timedelta:
        return timedelta(days=7 if self.club else 1)

    @property
    def deal_count(self) -> int:
        return 10 if self.club else int(settings.DAILY_DEALS)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.club.time_zone if self.club else settings.DAILY_TIME_ZONE)

    @property
    def sets(self) -> QuerySet[ScheduledSet]:
        return ScheduledSet.objects.filter(club=self.club).select_related("deal_set")

    def current_day(self) -> date:
        """Return the first day of the present period."""
        today = timezone.localdate(timezone.now(), self.zone)
        return today - timedelta(days=today.weekday() if self.club else 0)

    def span(self, day: date) -> tuple[datetime, datetime]:
        """Return when a period begins and ends. The times are in UTC, so that sums are right when the clocks change."""
        start, end = (datetime.combine(each, time(), self.zone).astimezone(UTC) for each in (day, day + self.length))
        return start, end

    def find_set(self, day: date) -> DealSet | None:
        scheduled = self.sets.filter(day=day).first()
        return scheduled.deal_set if scheduled else None

    def title(self, day: date) -> str:
        return f"Deals of {'the week of ' if self.club else ''}{format_date(day, 'j F Y')}"

    def choose_game(self) -> tuple[str, engine.Rules]:
        """Return the preset and rules of a club's latest event that has two sides, or else the site's daily game."""
        if self.club:
            events = self.club.competitions.filter(preset__in=engine.PRESETS).order_by("-pk")
            for preset, stored in events.values_list("preset", "rules")[:20]:
                if (rules := engine.Rules.from_dict(stored)).sides == 2:
                    return preset, rules
        return settings.DAILY_GAME, engine.preset(settings.DAILY_GAME)
