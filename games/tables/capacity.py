"""How many tables the site takes on. Past its limit no new game begins, and those in play are left alone.

A casual table that is waiting for its players takes no room until it begins, so it never keeps a game out. The counts
take no lock, so tables that open in the same instant may pass a limit by a few.
"""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from core.errors import Conflict
from games.models import Table
from games.play.table_state import open_tables
from tournaments.competitions.matches.online_matches import queued_matches
from tournaments.models import Match

#: A table where nothing has happened for this long costs nothing, such as one that was left, or a slow game.
IDLE_AFTER = timedelta(minutes=10)
_CASUAL_AND_WAITING = Q(match=None, state=Table.State.WAITING)


class SiteFull(Conflict):
    heading = "The site is full"


class NetworkFull(Conflict):
    heading = "Too many tables from this network"


def hash_network(network: str) -> str:
    """Return what a table stores in place of its host's address."""
    return salted_hmac("games.origin", network, algorithm="sha256").hexdigest()[:16]


def count_free_tables() -> int:
    """Return how many more games may begin."""
    return max(0, int(settings.MAX_TABLES) - _in_use().exclude(_CASUAL_AND_WAITING).count())


def has_room_for_casual() -> bool:
    """The last fifth is kept for competitions, so that casual games cannot shut them out."""
    return count_free_tables() - queued_matches().count() > int(settings.MAX_TABLES) // 5


def require_room_for_casual(origin: str, waiting: bool) -> None:
    """Refuse a new casual table if the site, or the host's address, has no room for it."""
    if not has_room_for_casual():
        raise SiteFull("Every table is in use, so no new game can start just now. Try again in a few minutes.")
    if not _has_share(origin, with_waiting=waiting):
        raise NetworkFull("Your network has too many tables open. Join one, or try again in a few minutes.")


def can_begin(table: Table) -> bool:
    """Return whether a waiting table may be dealt now. A match was given its room when its table opened."""
    if table.match_id or table.clock.is_slow:
        return True
    return has_room_for_casual() and _has_share(table.origin, with_waiting=False)


def has_room_for_match(match: Match) -> bool:
    """Those that have waited longer go first."""
    ahead = queued_matches().filter(queued_at__lt=match.queued_at) if match.queued_at else queued_matches()
    return count_free_tables() > ahead.count()


def _in_use() -> QuerySet[Table]:
    now = timezone.now()
    return open_tables().filter(Q(changed_at__gt=now - IDLE_AFTER) | Q(watched_until__gt=now))


def _has_share(origin: str, with_waiting: bool) -> bool:
    """One address may use half of the site and no more. A whole hall may share one."""
    tables = _in_use().filter(origin=origin)
    counted = tables if with_waiting else tables.exclude(_CASUAL_AND_WAITING)
    return not origin or counted.count() < max(1, int(settings.MAX_TABLES) // 2)
