"""Who belongs to a club, and as what."""

from tournaments.clubs.changes import audit, changing
from tournaments.clubs.mentions import mention
from tournaments.clubs.permissions import Power, find, require
from tournaments.errors import Conflict
from tournaments.models import Club, Membership, Role, User
from tournaments.realtime.credentials import recheck


def set_role(actor: User, club: Club, membership_id: int, role: Role) -> Membership:
    with changing(club):
        require(actor, club, Power.OWN)
        membership = find(club.memberships.all(), pk=membership_id)
        if role != Role.OWNER:
            keep_an_owner(membership)
        before, membership.role = membership.role, role
        membership.save(update_fields=["role"])
        audit(club, actor, "member.role", membership, f"Changed the role of {mention(membership.user)}", before, role)
    return membership


def remove_member(actor: User, club: Club, membership_id: int) -> None:
    """Take an account out of the club. Their player and results stay, and can be claimed by invitation."""
    with changing(club):
        require(actor, club, Power.PLAY)
        membership = find(club.memberships.all(), pk=membership_id)
        if membership.user != actor:
            require(actor, club, Power.OWN)
        keep_an_owner(membership)
        audit(club, actor, "member.removed", membership, f"Took {mention(membership.user)} out of the club")
        club.players.filter(user=membership.user).update(user=None)
        membership.delete()
        recheck(membership.user)


def keep_an_owner(membership: Membership) -> None:
    if not membership.club.memberships.filter(role=Role.OWNER).exclude(pk=membership.pk).exists():
        raise Conflict("A club needs an owner. Make someone else an owner first.")
