"""Changes and ends memberships, together with the links and access that came with them."""

from django.db.models import F, QuerySet

from core.errors import Conflict
from core.stale_pages import require_unchanged
from tournaments.accounts.socket_access import recheck_sockets
from tournaments.clubs import notify, private_links
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Access, Power, find, require
from tournaments.live_play import live_play
from tournaments.models import Club, JoinRequest, Membership, Role, User
from tournaments.models.accounts import Revocation
from tournaments.models.clubs import FormerMember


def set_role(actor: User, club: Club, membership_id: int, role: Role, seen: str | None = None) -> Membership:
    """Change a member's role. `seen` is the role that the page showed."""
    with lock_club(club):
        require(actor, club, Power.OWN)
        membership = find(club.memberships.all(), pk=membership_id)
        require_unchanged(seen, membership.role, f"The role of {membership.user}")
        if role != Role.OWNER:
            require_another_owner(membership)
        if role != membership.role:
            summary = f"Changed the role of {mention(membership.user)}"
            audit(club, actor, "member.role", membership, summary, membership.role, role)
            change_role(membership, role)
    return membership


def remove_member(actor: User, club: Club, membership_id: int, seen: str | None = None) -> User:
    """End a membership and return its user. Their player stays on the club's list.

    Someone who is removed by an owner is barred from joining again. Someone who chooses to leave is not.
    """
    with lock_club(club):
        require(actor, club, Power.PLAY)
        membership = find(club.memberships.all(), pk=membership_id)
        if membership.user != actor:
            require(actor, club, Power.OWN)
        require_unchanged(seen, membership.role, f"The role of {membership.user}")
        require_another_owner(membership)
        audit(club, actor, "member.removed", membership, f"Took {mention(membership.user)} out of the club")
        end_membership(membership, barred=membership.user != actor)
    return membership.user


def readmit_member(actor: User, club: Club, former_member_id: int) -> Membership:
    """Make someone who was removed a plain member again, with their old player if nobody else has it."""
    with lock_club(club):
        require(actor, club, Power.ORGANISE)
        former = find(club.former_members.all(), pk=former_member_id)
        if not former.barred:
            raise Conflict(f"{former.user} has already been let back.")
        membership = admit(club, former.user)
        old_player = club.players.filter(pk=former.player_id or 0, user=None)
        old_player.update(user=former.user, link_version=F("link_version") + 1)
        audit(club, actor, "member.readmitted", membership, f"Let {mention(former.user)} back into the club")
    return membership


def barred_members(club: Club) -> QuerySet[FormerMember]:
    return club.former_members.filter(barred=True)


def require_another_owner(membership: Membership) -> None:
    """Refuse if the club would have no owner without this member."""
    if not membership.club.memberships.filter(role=Role.OWNER).exclude(pk=membership.pk).exists():
        raise Conflict("A club needs an owner. Make someone else an owner first.")


def is_organiser(membership: Membership) -> bool:
    return Access(None, membership.club, membership.role).has(Power.ORGANISE)


# Callers of the functions below have checked permission, and hold the club's lock.


def admit(club: Club, user: User) -> Membership:
    barred_members(club).filter(user=user).update(barred=False)
    # A request that carries an entry to an event stays, because accepting it is what makes the entry.
    if not user.entry_requests.filter(competition__club=club).exists():
        delete_join_requests(club.join_requests.filter(user=user).exclude(state=JoinRequest.State.ACCEPTED))
    return Membership.objects.get_or_create(club=club, user=user)[0]


def delete_join_requests(requests: QuerySet[JoinRequest]) -> None:
    """Delete requests to join, with the organisers' notices of them and the entries that wait on them."""
    for request in requests:
        request.club.notices.filter(key=request.notice_key).delete()
        request.user.entry_requests.filter(competition__club=request.club).delete()
        request.delete()


def change_role(membership: Membership, role: str) -> None:
    was_organiser, is_demotion = is_organiser(membership), Role.values.index(role) < Role.values.index(membership.role)
    membership.role = role
    membership.save(update_fields=["role"])
    if was_organiser and not is_organiser(membership):
        _replace_organisers_links(membership)
    if is_demotion:
        Revocation.record(Revocation.Kind.MEMBERSHIP, membership.club_id, membership.user_id)
        recheck_sockets(membership.user)


def end_membership(membership: Membership, *, barred: bool) -> None:
    club, user = membership.club, membership.user
    own_player = club.players.filter(user=user)
    FormerMember.objects.create(club=club, user=user, player=own_player.first(), barred=barred)
    private_links.replace_links(own_player)
    own_player.update(user=None, link_version=F("link_version") + 1)
    if is_organiser(membership):
        _replace_organisers_links(membership)
    elif barred:
        # The removed member could otherwise use the joining link with a new account.
        _replace_joining_link(club)
    delete_join_requests(club.join_requests.filter(user=user))
    notify.delete_for_member(user, club)
    membership.delete()
    live_play().unseat_former_members(club)
    Revocation.record(Revocation.Kind.MEMBERSHIP, club.pk, user.pk)
    recheck_sockets(user)


def _replace_organisers_links(membership: Membership) -> None:
    """Replace every link that an organiser could have kept, or have sent to someone."""
    club = membership.club
    _replace_joining_link(club)
    club.players.filter(user=None).update(link_version=F("link_version") + 1)
    private_links.replace_links(club.players.filter(link_seen_by=membership))


def _replace_joining_link(club: Club) -> None:
    Club.objects.filter(pk=club.pk).update(link_version=F("link_version") + 1)
