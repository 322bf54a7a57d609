from datetime import datetime
from zoneinfo import ZoneInfo

from tournaments.errors import Invalid
from tournaments.models import Club

_YEARS = range(1900, 2200)


def club_time(club: Club, given: datetime | None, field: str) -> datetime | None:
    """A time that someone sent. With no zone, it is the club's own."""
    if given is None:
        return None
    if given.year not in _YEARS:
        raise Invalid(f"Give a year from {_YEARS[0]} to {_YEARS[-1]}.", field)
    return given if given.tzinfo else given.replace(tzinfo=ZoneInfo(club.time_zone))
