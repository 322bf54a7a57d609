"""Private links, each of which acts for one player, needs no account, and lasts until it is replaced."""

from collections.abc import Sequence

from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.db.models import F, QuerySet
from django.urls import reverse

from core.errors import NotFound
from tournaments.accounts.credentials import LinkSigner
from tournaments.accounts.socket_access import recheck_sockets
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club, lock_club_row
from tournaments.clubs.permissions import Power, require
from tournaments.models import Membership, Player, User
from tournaments.models.hosting import link_is_usable

#: The session keeps the token of the last link that it opened under this key, for sockets and live tables.
SESSION_KEY = "private_link"


def token_for(player: Player) -> str:
    return _signer().sign(f"{player.pk}-{player.private_link_version}")


def path_for(player: Player) -> str:
    return reverse("hall:private-link", args=[token_for(player)])


def read_token(token: str) -> Player:
    """Return the player whom a link's token is for, or raise `NotFound` with the reason."""
    pk, version = _signer().unsign(token).split("-")
    people = Player.objects.select_related("club").filter(anonymous=False, bot="")
    holder = people.filter(pk=pk, private_link_version=version)
    if player := holder.filter(link_is_usable()).first():
        return player
    if holder.exists():
        raise NotFound("This link does not work at present, because its club is closed or its account is suspended.")
    raise NotFound("This link has been replaced. Ask an organiser for your new one.")


def player_in_session(session: SessionBase | None) -> Player | None:
    token = session.get(SESSION_KEY) if session else None
    try:
        return read_token(token) if token else None
    except NotFound:
        return None


def hand_out(actor: User | None, players: Sequence[Player]) -> list[str]:
    """Return the paths of these players' private links, and record that this organiser has seen them.

    The players must all belong to one club.
    """
    if players:
        with transaction.atomic():
            lock_club_row(players[0].club_id)
            club = require(actor, players[0].club, Power.ORGANISE).club
            # If the organiser is later demoted or removed, `roles.py` replaces the links that are recorded here.
            club.memberships.get(user=actor).links_seen.add(*players)
    return list(map(path_for, players))


def revoke(actor: User, player: Player) -> None:
    """Replace a player's link at an organiser's request."""
    require(actor, player.club, Power.ORGANISE)
    with lock_club(player.club):
        replace_links(Player.objects.filter(pk=player.pk))
        audit(player.club, actor, "link.revoked", player, f"Replaced the private link of {mention(player)}")


def replace_links(players: QuerySet[Player]) -> None:
    """End these players' links, and close the sockets that were opened with them. The caller holds the club's lock."""
    recheck_sockets(*players)
    players.update(private_link_version=F("private_link_version") + 1)
    Membership.links_seen.through._default_manager.filter(player__in=players).delete()


def _signer() -> LinkSigner:
    return LinkSigner(salt="allfours.private-link", sep=".")
