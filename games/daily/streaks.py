"""Counts the days, or weeks, in a row on which an account has played every deal. Nothing is stored."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from django.db.models import Exists, OuterRef

from games.daily.schedules import Schedule
from games.models import DealResult, Witness
from tournaments.models import Outage, User

#: A missed period does not end a streak if the site was down for this share of it, which is an hour of a day.
_EXCUSING_SHARE = 1 / 24


def count_streak(schedule: Schedule, user: User) -> int:
    """Return the length of a user's streak. A period that can still be played does not end it."""
    finished = finished_days(schedule, user)
    if not finished:
        return 0
    first, today = min(finished), schedule.current_day()
    outages = list(Outage.objects.filter(ended_at__gt=schedule.span(first)[0]))
    streak, day = int(today in finished), today - schedule.length
    while day >= first:
        if day in finished:
            streak += 1
        elif not _was_down(outages, *schedule.span(day)) and not _is_still_open(schedule, day):
            break
        day -= schedule.length
    return streak


def finished_days(schedule: Schedule, user: User) -> set[date]:
    """Return the first day of each period whose deals the user has all played, ranked or not."""
    unplayed = DealResult.objects.filter(contender=OuterRef("contender"), score=None)
    own = Witness.objects.filter(~Exists(unplayed), user=user)
    return set(schedule.sets.filter(deal_set__in=own.values("deal_set")).values_list("day", flat=True))


def _was_down(outages: Sequence[Outage], start: datetime, end: datetime) -> bool:
    overlaps = (min(outage.ended_at, end) - max(outage.began_at, start) for outage in outages)
    return sum((max(overlap, timedelta()) for overlap in overlaps), timedelta()) >= (end - start) * _EXCUSING_SHARE


def _is_still_open(schedule: Schedule, day: date) -> bool:
    deal_set = schedule.find_set(day)
    return deal_set is not None and deal_set.can_be_played
