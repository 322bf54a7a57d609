"""How many tables the site takes on. Past its limit no new one opens, and those that are open are left alone.

The count takes no lock, so tables that open in the same instant may pass the limit by a few.
"""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from games.sitting import open_tables
from tournaments.competitions.matches import queued
from tournaments.errors import Conflict
from tournaments.models import Match

#: A table where nothing has happened for this long costs nothing, such as one that was left, or a slow game.
QUIET = timedelta(minutes=10)


class Full(Conflict):
    heading = "The site is full"


def room() -> int:
    """How many more tables may open."""
    now = timezone.now()
    in_use = open_tables().filter(Q(changed_at__gt=now - QUIET) | Q(watched_until__gt=now))
    return max(0, int(settings.MAX_TABLES) - in_use.count())


def has_room_for_casual() -> bool:
    """The last fifth is kept for competitions, so that casual games cannot shut them out."""
    return room() - queued().count() > int(settings.MAX_TABLES) // 5


def require_room_for_casual() -> None:
    if not has_room_for_casual():
        raise Full("Every table is in use, so no new game can start just now. Try again in a few minutes.")


def has_room_for(match: Match) -> bool:
    """Those that have waited longer go first."""
    ahead = queued().filter(queued_at__lt=match.queued_at) if match.queued_at else queued()
    return room() > ahead.count()
