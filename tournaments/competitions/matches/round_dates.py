"""Turning a round's date into a match's start time, or into a window in which to play it."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from tournaments.models import Competition, Season


class MatchDates(NamedTuple):
    """Values for the `Match` fields of the same names."""

    starts_at: datetime | None
    opens_at: datetime | None = None
    due_by: datetime | None = None


def dates_for(competition: Competition, at: datetime, online: bool | None = None) -> MatchDates:
    """Return the dates of a match whose round is at this time. `online` defaults to the competition's setting.

    In a season, an online round's date opens a window in which the sides agree their own time. A game with a slow clock
    needs no agreed time, so it starts when the window opens.
    """
    season = competition.season
    if season is None or not (competition.online if online is None else online):
        return MatchDates(at)
    return MatchDates(at if competition.options.clock.is_slow else None, at, window_end(season, at))


def window_end(season: Season, opens_at: datetime) -> datetime:
    """Return when a window closes. If it opened in the past, its full length is counted from now.

    Days are counted in the season's time zone, so a daylight-saving change does not shift the hour.
    """
    start = max(opens_at, timezone.now().replace(second=0, microsecond=0))
    return start.astimezone(season.zone) + timedelta(days=season.window_days)
