"""Hands a player's record to a new account, for someone who cannot get back into their old one.

Only the record moves. The organiser learns nothing of the old account and cannot enter it, and it keeps its other
clubs. Its role here ends and does not move, or an organiser could give themselves an owner's.
"""

from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from core.errors import Conflict
from core.stale_pages import fingerprint, require_unchanged
from games.models import Table
from games.tables import former_members
from tournaments.clubs import notify, roles
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.players import find_player
from tournaments.models import AuditEntry, Membership, Notice, Player, Role, User
from tournaments.models.accounts import Revocation

_ACTION = "player.handed-over"


def current_membership(player: Player) -> Membership | None:
    return player.club.memberships.filter(user=player.user).select_related("user").first()


def membership_fingerprint(membership: Membership | None) -> str:
    return fingerprint(membership and (membership.user_id, membership.role))


def release_record(actor: User, player: Player, seen: str | None = None) -> None:
    """Take a player's account out of the club, which gives the player a new invitation for the next account."""
    club = player.club
    with lock_club(club):
        require(actor, club, Power.ORGANISE)
        player = find_player(player.pk)
        if (membership := current_membership(player)) is None:
            raise Conflict(f"{player} has no account now. Send them the invitation on their page.")
        require_unchanged(seen, membership_fingerprint(membership), f"The account of {player}")
        old = membership.user
        if old == actor:
            raise Conflict("This is your own record, and you are signed in. Ask another organiser.")
        if membership.role != Role.MEMBER:
            require(actor, club, Power.OWN)
        # The next account would see the cards that the old one was dealt.
        if former_members.open_seats(old).filter(table__club=club).exclude(table__state=Table.State.WAITING).exists():
            raise Conflict(f"{player} is in the middle of a game. Let it finish, or seat a substitute, first.")
        summary = f"Took {mention(old)} out of the club, to hand {mention(player)} to a new account"
        audit(club, actor, _ACTION, player, summary)
        roles.end_membership(membership, barred=False)
        Revocation.record(Revocation.Kind.CLAIM, player.pk, old.pk)
        text = f"{club} is handing your record to a new account, so this one has left the club. If you did not ask "
        text += "for that, tell an organiser"
        key = f"handed-over:{player.pk}:{player.link_version}"
        notify.send([notify.NewNotice(old, club.pk, Notice.Kind.ACCESS, key, text, reverse("overview:home"))])


def handed_over_players(user: User) -> QuerySet[AuditEntry, Any]:
    """Return a subquery for the ids of the players that were taken from this account in order to be handed on."""
    return AuditEntry.objects.filter(action=_ACTION, mentions__user=user).values("subject_id")
