"""Lets a player flag a game for the organisers to look at. The other players are not notified."""

from django.db.models import QuerySet
from django.utils import timezone

from core.errors import Conflict, Forbidden, Invalid
from games import rate_limits
from games.duplicate.secrecy import in_open_set
from games.models import Flag, Outing, Table
from games.models.chat import REASON_LENGTH
from games.tables.refereeing import require_referee
from tournaments.clubs.audit_log import audit
from tournaments.clubs.locking import broadcast_change
from tournaments.models import Club, Role, User
from tournaments.models.hosting import club_is_open


def require_player(user: User, table: Table) -> Club:
    """Return the table's club, or refuse if the user has never played at the table."""
    if table.club is None:
        raise Conflict("This table is in no club, so it has no organiser.")
    if not (table.seats.filter(user=user).exists() or Outing.objects.filter(game__table=table, user=user).exists()):
        raise Forbidden("Only someone who has played at this table can flag it.")
    return table.club


def raise_flag(user: User, table: Table, reason: str) -> None:
    club = require_player(user, table)
    if not 0 < len(reason.strip()) <= REASON_LENGTH:
        raise Invalid(f"Say what happened, in up to {REASON_LENGTH} characters.", "reason")
    rate_limits.FLAGS.spend(str(user.pk))
    Flag.objects.create(table=table, game_number=table.game_number, raised_by=user, reason=reason.strip())
    broadcast_change(club.pk)


def settle_flag(actor: User, table: Table, flag_id: int) -> None:
    club = require_referee(actor, table).club
    if table.flags.filter(pk=flag_id, settled_at=None).update(settled_at=timezone.now()):
        audit(club, actor, "flag.settled", table.match or table, f"Dealt with a flag on {table}")
        broadcast_change(club.pk)


def unsettled_flags(user: User, club: Club | None = None) -> QuerySet[Flag]:
    """Return the flags that await a user as an organiser, in one club or in all of their clubs."""
    club_ids = user.memberships.filter(club_is_open("club"), role__in=[Role.ORGANISER, Role.OWNER]).values("club")
    flags = Flag.objects.filter(settled_at=None, table__club__in=club_ids).select_related("table", "raised_by")
    flags = flags.exclude(in_open_set("table"))
    return flags.filter(table__club=club) if club else flags
