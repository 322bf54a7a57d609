from datetime import datetime
from zoneinfo import ZoneInfo

from core.errors import Invalid

_YEARS = range(1900, 2200)


def make_aware(zone: str, given: datetime | None, field: str) -> datetime | None:
    """A time that someone sent. If it names no zone, it is in this one."""
    if given is None:
        return None
    if given.year not in _YEARS:
        raise Invalid(f"Give a year from {_YEARS[0]} to {_YEARS[-1]}.", field)
    return given if given.tzinfo else given.replace(tzinfo=ZoneInfo(zone))
