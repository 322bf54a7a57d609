"""What a round's date means for its matches: a time to start, or a window in which to play."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from tournaments.models import Competition, Season


class MatchDates(NamedTuple):
    """The fields of the same names on a match."""

    starts_at: datetime | None
    opens_at: datetime | None = None
    due_by: datetime | None = None


def dates_for(competition: Competition, at: datetime, online: bool | None = None) -> MatchDates:
    """Return the dates of a match whose round is at this time. By default it is online if its competition is.

    In a season, an online round's date opens a window, in which the sides agree their own time. A game of days a move
    needs no agreed time, so it starts when the window opens.
    """
    season = competition.season
    if season is None or not (competition.online if online is None else online):
        return MatchDates(at)
    return MatchDates(at if competition.options.clock.is_slow else None, at, window_end(season, at))


def window_end(season: Season, opens_at: datetime) -> datetime:
    """Return when a window closes. If it opened in the past, the sides still get all its days, counted from now.

    Days are the season's own, so a clock change does not shift the hour.
    """
    start = max(opens_at, timezone.now().replace(second=0, microsecond=0))
    return start.astimezone(season.zone) + timedelta(days=season.window_days)
