"""Accepts, declines, bans and withdraws requests to join a club, with the entries that wait on them."""

from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from core.errors import Conflict
from tournaments.clubs import claims, join_requests, notify, roles
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, open_club, require
from tournaments.competitions.entries import entry_requests
from tournaments.competitions.progress.processing import lock_as_organiser
from tournaments.models import Club, JoinRequest, Notice, Player, User
from tournaments.models.accounts import Revocation
from tournaments.models.clubs import FormerMember

State = JoinRequest.State


class Accepted(NamedTuple):
    player: Player
    #: A sentence for each event that the person asked to enter, which says whether they are in it.
    entries: list[str]


def accept(actor: User, club: Club, request_id: int, player_id: int | None = None) -> Accepted:
    """Make the person a member, as the listed player or else as a new one, and enter the events that they asked for."""
    with lock_as_organiser(actor, club):
        request = _find_open(club, request_id, or_declined=True)
        user, phone = request.user, request.phone
        _close(request, State.ACCEPTED)
        membership = roles.admit(club, user)
        audit(club, actor, "member.accepted", membership, f"Accepted the request of {mention(user)} to join")
        player = club.players.filter(user=user).first()
        if player is None or player_id not in (None, player.pk):
            player = claims.give_player(actor, club, user, player_id)
        if phone:
            player.phone = phone
            player.save(update_fields=["phone"])
        _tell(request, f"You are now a member of {club}, and play as {player}", player)
        return Accepted(player, entry_requests.enter_requested(actor, player))


def decline(actor: User, club: Club, request_id: int) -> User:
    with lock_club(club):
        require(actor, club, Power.ORGANISE)
        request = _find_open(club, request_id)
        _turn_down(request, State.DECLINED)
        audit(club, actor, "member.declined", club, f"Declined the request of {mention(request.user)} to join")
    return request.user


def decline_all(actor: User, club: Club, up_to_id: int) -> int:
    """Decline the pending requests up to the newest that the page showed, and return how many there were."""
    with lock_club(club):
        require(actor, club, Power.ORGANISE)
        requests = list(join_requests.pending_requests(club).filter(pk__lte=up_to_id).select_related("user"))
        for request in requests:
            _turn_down(request, State.DECLINED)
        if requests:
            audit(club, actor, "member.declined", club, f"Declined every request to join, {len(requests)} in all")
    return len(requests)


def ban(actor: User, club: Club, request_id: int) -> User:
    """Decline a request, and stop its account from asking again or using the joining link."""
    with lock_club(club):
        require(actor, club, Power.ORGANISE)
        request = _find_open(club, request_id, or_declined=True)
        user = request.user
        if club.memberships.filter(user=user).exists():
            raise Conflict(f"{user} has since joined by invitation. An owner can remove them, under Members.")
        _turn_down(request, State.BANNED)
        FormerMember.objects.create(club=club, user=user, barred=True)
        Revocation.record(Revocation.Kind.MEMBERSHIP, club.pk, user.pk)
        audit(club, actor, "member.banned", club, f"Banned {mention(user)} from asking to join")
    return user


def lift_ban(actor: User, club: Club, request_id: int) -> User:
    """Let a banned account ask again. This does not make it a member."""
    with lock_club(club):
        require(actor, club, Power.ORGANISE)
        request = banned(club).filter(pk=request_id).first()
        if request is None:
            raise Conflict("That ban has already been lifted.")
        roles.barred_members(club).filter(user=request.user).delete()
        audit(club, actor, "member.unbanned", club, f"Lifted the ban on {mention(request.user)}")
        request.delete()
    return request.user


def banned(club: Club) -> QuerySet[JoinRequest]:
    return club.join_requests.filter(state=State.BANNED)


def withdraw(user: User, slug: str) -> Club:
    """Take back the user's own request, if it is pending. This works even if the club has since become private."""
    pending = JoinRequest.objects.filter(user=user, club__slug=slug, state=State.PENDING)
    if (request := pending.first()) is None:
        return open_club(user, slug).club
    with lock_club(request.club):
        roles.delete_join_requests(pending)
    return request.club


def _find_open(club: Club, request_id: int, *, or_declined: bool = False) -> JoinRequest:
    requests = join_requests.pending_requests(club)
    if or_declined:
        requests |= join_requests.lately_declined(club)
    if request := requests.filter(pk=request_id).select_related("user").first():
        return request
    raise Conflict("That request has been answered or withdrawn.")


def _turn_down(request: JoinRequest, state: JoinRequest.State) -> None:
    was_told = request.state == State.DECLINED
    _close(request, state)
    entry_requests.drop_requests(request.user, request.club)
    if not was_told:
        _tell(request, f"{request.club} has declined your request")


def _close(request: JoinRequest, state: JoinRequest.State) -> None:
    request.state, request.answered_at, request.message, request.phone = state, timezone.now(), "", ""
    request.save()
    request.club.notices.filter(key=request.notice_key).delete()


def _tell(request: JoinRequest, text: str, player: Player | None = None) -> None:
    club, key, naming = request.club, f"join-{request.state}:{request.pk}", [player.pk] if player else []
    notify.send(
        [notify.NewNotice(request.user, club.pk, Notice.Kind.MEMBER, key, text, club.get_absolute_url(), naming)]
    )
