"""Finds what is next in a club: its dated events, and the next fixtures of each league."""

from datetime import datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db.models import Min, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from tournaments.competitions.matches.match_queries import matches_with_sides
from tournaments.models import Club, Competition, Match, Season

#: An event or a fixture is still "on" for this long after it starts, even past midnight.
_EVENING = timedelta(hours=5)
_MAX_FIXTURES = 4


class Occasion(NamedTuple):
    """An event on its date, or the next day on which a season or an event has fixtures."""

    when: datetime
    subject: Competition | Season
    #: True if `when` is the time of a fixture, or the deadline of an online one, and not an event's own start.
    is_fixture: bool

    @property
    def day_name(self) -> str:
        """Return "Today" or "Tomorrow" if the occasion is that near, and otherwise ""."""
        zone = self.subject.zone
        days = (timezone.localdate(self.when, zone) - timezone.localdate(timezone=zone)).days
        return {0: "Today", 1: "Tomorrow"}.get(days, "")


class Fixtures(NamedTuple):
    shown: list[Match]
    more: int


def find_occasions(club: Club, events: list[Competition], seasons: list[Season]) -> list[Occasion]:
    """Return the next occasion of each of these events and seasons that has one, soonest first."""
    since, found = _still_on_since(club), dict[Competition | Season, Occasion]()
    subjects: dict[tuple[int | None, int | None], Competition | Season]
    subjects = {(None, event.pk): event for event in events} | {(season.pk, None): season for season in seasons}
    firsts = _coming_fixtures(club).order_by().values_list("stage__competition__season", "stage__competition")
    for season_id, competition_id, when in firsts.annotate(first=Min(Coalesce("starts_at", "due_by"))):
        subject = subjects.get((season_id, None) if season_id else (None, competition_id))
        if subject and (subject not in found or when < found[subject].when):
            found[subject] = Occasion(when, subject, is_fixture=True)
    for event in events:
        if event.starts_at and event.starts_at >= since:
            found[event] = Occasion(event.starts_at, event, is_fixture=False)
    return sorted(found.values(), key=lambda occasion: occasion.when)


def list_fixtures(club: Club, occasion: Occasion) -> Fixtures:
    """Return the first few of the fixtures on an occasion's day, and how many more there are."""
    subject = occasion.subject
    own = Q(stage__competition__season=subject) if isinstance(subject, Season) else Q(stage__competition=subject)
    day_end = datetime.combine(
        timezone.localdate(occasion.when, subject.zone) + timedelta(days=1), time(), subject.zone
    )
    that_day = _coming_fixtures(club).filter(own, Q(starts_at__lt=day_end) | Q(starts_at=None, due_by__lt=day_end))
    matches = matches_with_sides().filter(pk__in=that_day).select_related("venue")
    shown = list(matches.order_by(Coalesce("starts_at", "due_by"), "stage_id", "number")[:_MAX_FIXTURES])
    return Fixtures(shown, that_day.count() - len(shown))


def _coming_fixtures(club: Club) -> QuerySet[Match]:
    coming = Q(starts_at__gte=_still_on_since(club)) | Q(starts_at=None, online=True, due_by__gt=timezone.now())
    unplayed = (Match.State.READY, Match.State.PLAYING)
    return Match.objects.filter(coming, stage__competition__club=club, state__in=unplayed, postponed=False)


def _still_on_since(club: Club) -> datetime:
    now, zone = timezone.now(), ZoneInfo(club.time_zone)
    return min(now - _EVENING, datetime.combine(timezone.localdate(now, zone), time(), zone))
