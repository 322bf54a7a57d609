"""Lists the time zones on offer, and applies a club's zone to times and to results that have only a date."""

from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.db.models import Case, F, Q, Value, When
from django.utils import timezone

from core.after_commit import queue_task
from core.errors import Invalid
from tournaments.models import Club, Ledger
from tournaments.models.ratings import BEFORE_ALL_RESULTS
from tournaments.models.results import start_of_day

_YEARS = range(1900, 2200)


def make_aware(zone: str, given: datetime | None, field: str) -> datetime | None:
    """Validate the year of a time that a user sent, and put the time in `zone` if it has no zone of its own."""
    if given is None:
        return None
    if given.year not in _YEARS:
        raise Invalid(f"Give a year from {_YEARS[0]} to {_YEARS[-1]}.", field)
    return given if given.tzinfo else given.replace(tzinfo=ZoneInfo(zone))


def move_dated_results(club: Club) -> None:
    """Move each result that has only a date to the start of that day in the club's new time zone.

    The ratings are rebuilt if any result moved. The caller holds the club's lock.
    """
    dated, moved = club.results.exclude(played_on=None).order_by(), 0
    for day, old_start in list(dated.values_list("played_on", "played_at").distinct()):
        assert day is not None
        if (start := start_of_day(day, club.time_zone)) != old_start:
            rated_as_of = Case(When(rated_as_of=old_start, then=Value(start)), default=F("rated_as_of"))
            moved += dated.filter(played_on=day, played_at=old_start).update(played_at=start, rated_as_of=rated_as_of)
    if moved:
        club.ledgers.exclude(state=Ledger.State.RETIRED).update(stale_from=BEFORE_ALL_RESULTS, stale_from_result=0)
        queue_task("ratings.rebuild", club.pk)


def move_coming_events(club: Club, old_zone: str) -> None:
    """Keep each coming event at the hour that was typed, in the club's new zone. The caller holds the club's lock."""
    if old_zone == club.time_zone:
        return
    now = timezone.now()
    for event in club.competitions.filter(Q(starts_at__gt=now) | Q(entries_close_at__gt=now)):
        event.starts_at, event.entries_close_at = (
            time and time.astimezone(ZoneInfo(old_zone)).replace(tzinfo=ZoneInfo(club.time_zone))
            for time in (event.starts_at, event.entries_close_at)
        )
        event.sequence += 1
        event.save(update_fields=["starts_at", "entries_close_at", "sequence"])


@cache
def time_zone_names() -> list[str]:
    return ["UTC", *sorted(zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))]
