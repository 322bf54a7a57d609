"""Limits how many games the site runs at once. At the limit no new game begins, but games in play carry on.

A casual table that is waiting for players does not count until its game begins, so it never blocks another game.
The counts take no lock, so tables that open at the same instant may exceed a limit by a few.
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

#: A table that has been idle for this long, such as an abandoned or slow game, does not count towards the limit.
IDLE_AFTER = timedelta(minutes=10)
_CASUAL_AND_WAITING = Q(match=None, deal_set=None, state=Table.State.WAITING)


class SiteFull(Conflict):
    heading = "The site is full"


class NetworkFull(Conflict):
    heading = "Too many tables from this network"


def hash_network(network: str) -> str:
    """Return the keyed hash that `Table.origin` stores in place of the host's network address."""
    return salted_hmac("games.origin", network, algorithm="sha256").hexdigest()[:16]


def count_free_tables() -> int:
    """Return how many more games may begin."""
    return max(0, int(settings.MAX_TABLES) - _active_tables().exclude(_CASUAL_AND_WAITING).count())


def has_room_for_casual() -> bool:
    """Return whether a casual game may begin. The last fifth of the tables is kept for competitions."""
    return count_free_tables() - queued_matches().count() > int(settings.MAX_TABLES) // 5


def require_room_for_casual(origin: str, waiting: bool) -> None:
    """Refuse a new casual table if the site is full, or if the host's network has reached its limit."""
    if not has_room_for_casual():
        raise SiteFull("Every table is in use, so no new game can start just now. Try again in a few minutes.")
    if not _is_within_network_limit(origin, with_waiting=waiting):
        raise NetworkFull("Your network has too many tables open. Join one, or try again in a few minutes.")


def can_begin(table: Table) -> bool:
    """Return whether a waiting table may be dealt now. A match's or a duplicate's was counted when it opened."""
    if table.match_id or table.deal_set_id or table.clock.is_slow:
        return True
    return has_room_for_casual() and _is_within_network_limit(table.origin, with_waiting=False)


def has_room_for_match(match: Match) -> bool:
    """Return whether a table is free for a match, after serving the matches that have queued longer."""
    ahead = queued_matches().filter(queued_at__lt=match.queued_at) if match.queued_at else queued_matches()
    return count_free_tables() > ahead.count()


def _active_tables() -> QuerySet[Table]:
    now = timezone.now()
    return open_tables().filter(Q(changed_at__gt=now - IDLE_AFTER) | Q(watched_until__gt=now))


def _is_within_network_limit(origin: str, with_waiting: bool) -> bool:
    """Return whether a network uses under half of the site. The limit is high because a hall shares one address."""
    tables = _active_tables().filter(origin=origin)
    counted = tables if with_waiting else tables.exclude(_CASUAL_AND_WAITING)
    return not origin or counted.count() < max(1, int(settings.MAX_TABLES) // 2)
