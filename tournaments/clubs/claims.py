"""Ties a member's account to a player on the club's list.

Anyone can type any name, so a member whose name is already on the list waits for an organiser to say whether that
player is them.
"""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, QuerySet
from django.urls import reverse

from core.errors import Conflict
from core.stale_pages import require_unchanged
from tournaments.accounts.socket_access import recheck_sockets
from tournaments.clubs import notify
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, find, require
from tournaments.clubs.players import delete_if_unused, find_player, get_or_add_member_player
from tournaments.models import Club, Membership, Notice, Player, User
from tournaments.models.accounts import Revocation
from tournaments.models.collation import sort_key


class Claim(NamedTuple):
    """A member who has no player, and the unclaimed players who have the same name."""

    membership: Membership
    players: list[Player]


def unclaimed_players(club: Club) -> QuerySet[Player]:
    return club.players.filter(user=None, bot="", anonymous=False)


def pending_claims(club: Club, user: User | None = None) -> list[Claim]:
    """Return the claims that an organiser has yet to settle, or only those of `user`."""
    has_player = Exists(club.players.filter(user=OuterRef("user")))
    memberships = club.memberships.exclude(has_player).select_related("user").order_by("pk")
    keyed = [(member, sort_key(member.user)) for member in (memberships.filter(user=user) if user else memberships)]
    namesakes = defaultdict(list)
    for player in unclaimed_players(club).filter(sort_key__in=[key for _, key in keyed]):
        namesakes[player.sort_key].append(player)
    return [Claim(membership, namesakes[key]) for membership, key in keyed if namesakes[key]]


def add_player_or_ask_organisers(membership: Membership) -> None:
    """Put a new member on the list of players, or ask the organisers if their name is there already."""
    club, user = membership.club, membership.user
    if not (claims := pending_claims(club, user)):
        Player.objects.get_or_create(club=club, user=user, defaults={"name": str(user)})
        return
    players = claims[0].players
    text = f"Someone has joined {club} as {players[0]}, who is already on the list. Say whether it is the same person"
    path = reverse("clubs:members", args=[club.slug])
    notify.send_to_organisers(club, Notice.Kind.MEMBER, f"namesake:{membership.pk}", text, path, naming=players)


def link_member(actor: User, club: Club, membership_id: int, player_id: int | None) -> Player:
    """Give a member a player from the list or, without `player_id`, a new one."""
    with lock_club(club):
        require(actor, club, Power.ORGANISE)
        user = find(club.memberships.all(), pk=membership_id).user
        player = give_player(actor, club, user, player_id)
        if user != actor:
            text, key = f"You can now play in {club}, as {player}", f"linked:{player.pk}:{player.link_version}"
            path = player.get_absolute_url()
            notify.send([notify.NewNotice(user, club.pk, Notice.Kind.MEMBER, key, text, path, [player.pk])])
    return player


def give_player(actor: User, club: Club, user: User, player_id: int | None) -> Player:
    """Link a member to a listed player, or else to a new one. The caller checks permission and holds the lock."""
    if existing := club.players.filter(user=user).first():
        raise Conflict(f"{user} is already on the list, as {existing}.")
    if player_id is None:
        player = get_or_add_member_player(actor, club, user)
    elif listed := unclaimed_players(club).filter(pk=player_id).first():
        player = listed
        take_over_player(user, player)
        audit(club, actor, "player.linked", player, f"Linked {mention(player)} to the account of {mention(user)}")
    else:
        raise Conflict("That player has an account already, or is no longer on the list.")
    return find_player(player.pk)


def unlink_player(actor: User, player: Player, seen: str | None = None) -> None:
    """Separate a player from their account, which stays a member. `seen` is the account id that the page showed."""
    club = player.club
    with lock_club(club):
        require(actor, club, Power.ORGANISE)
        user = find_player(player.pk).user
        if user is None:
            raise Conflict(f"{player} is not linked to an account.")
        require_unchanged(seen, str(user.pk), f"The account of {player}")
        audit(club, actor, "player.unlinked", player, f"Unlinked {mention(player)} from the account of {mention(user)}")
        release_player(player.pk, user)


def release_player(player_id: int, user: User) -> None:
    """Unlink a player from an account, and end that account's access as the player."""
    Player.objects.filter(pk=player_id, user=user).update(user=None)
    Revocation.record(Revocation.Kind.CLAIM, player_id, user.pk)
    recheck_sockets(user)


def take_over_player(user: User, player: Player) -> None:
    """Link a player to an account. The caller holds the club's lock.

    If the account already has a player in the club, that one is deleted, and its teams pass to the new one. This raises
    `Conflict` if the old player has entries or games.
    """
    if old := player.club.players.filter(user=user).first():
        player.teams.add(*old.teams.all())
        old.captaincies.update(captain=player)
        old.log_mentions.update(player=player)
        old.squad_requests.exclude(team__squad_requests__player=player).update(player=player)
        notify.merge_players(player, old)
        if not delete_if_unused(old):
            raise Conflict(f"You already play in {player.club} as {old}, so ask an organiser to merge {player} in.")
    details = {name: getattr(player, name) or getattr(old, name, "") for name in ("email", "phone")}
    Player.objects.filter(pk=player.pk).update(user=user, **details, link_version=F("link_version") + 1)
