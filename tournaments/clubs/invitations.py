"""Makes and accepts the links that invite someone to join a club, or to become a listed player.

A club's or player's link holds its signed id and `link_version`, so raising the version revokes the link.
"""

from dataclasses import dataclass

from django.db.models import F
from django.urls import reverse

from core.errors import Forbidden, NotFound
from core.stale_pages import require_unchanged
from tournaments.accounts.credentials import LinkSigner
from tournaments.clubs import claims, roles
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.models import Club, JoinRequest, Player, User
from tournaments.models.hosting import club_is_open

_LINK_ENDED = "This link has been used or withdrawn. Ask for a new one."


@dataclass(frozen=True)
class Invitation:
    club: Club
    #: The player whom the invited person will become. If None, they join as a new player.
    player: Player | None = None


def invitation_path(invited_to: Club | Player) -> str:
    token = _signer().sign(f"{invited_to._meta.model_name}-{invited_to.pk}-{invited_to.link_version}")
    return reverse("clubs:invitation", args=[token])


def read_invitation(token: str) -> Invitation:
    match _signer().unsign(token).split("-"):
        case ["club", pk, version]:
            if club := Club.objects.filter(club_is_open(), pk=int(pk), link_version=int(version)).first():
                return Invitation(club)
        case ["player", pk, version]:
            unclaimed = Player.objects.filter(club_is_open("club"), user=None, bot="", anonymous=False)
            if player := unclaimed.filter(pk=int(pk), link_version=int(version)).first():
                return Invitation(player.club, player)
    raise NotFound(_LINK_ENDED)


def accept_invitation(user: User, token: str) -> Club:
    club = read_invitation(token).club
    with lock_club(club):
        # Read again under the lock, in case two people hold the one link.
        invited = read_invitation(token).player
        require_not_barred(user, club, invited)
        was_member = club.memberships.filter(user=user).exists()
        membership = roles.admit(club, user)
        if invited:
            claims.take_over_player(user, invited)
        else:
            claims.add_player_or_ask_organisers(membership)
        if invited or not was_member:
            audit(club, user, "member.joined", membership, f"Joined as {mention(invited or user)}")
    return club


def require_not_barred(user: User, club: Club, invited: Player | None) -> None:
    """Refuse someone who was removed from the club, unless the invitation is for their own former player.

    Removing a member revokes their player's invitation. If one works, an organiser must have issued it afterwards.
    """
    if (removal := roles.barred_members(club).filter(user=user).first()) and not (
        invited and invited == removal.player
    ):
        if club.join_requests.filter(user=user, state=JoinRequest.State.BANNED).exists():
            raise Forbidden(f"This account is banned from {club}. An organiser can lift the ban, under Members.")
        raise Forbidden(f"You were removed from {club}. Ask an organiser to let you back, under Members.")


def revoke_invitation(actor: User, club: Club, player: Player | None = None, seen: str | None = None) -> None:
    """Replace a player's invitation, or else the club's joining link. `seen` is the version that the page showed."""
    require(actor, club, Power.ORGANISE)
    subject = player or club
    with lock_club(club):
        subject.refresh_from_db(fields=["link_version"])
        require_unchanged(seen, str(subject.link_version), "The link")
        type(subject).objects.filter(pk=subject.pk).update(link_version=F("link_version") + 1)
        name = mention(player) if player else club
        audit(club, actor, "link.revoked", subject, f"Replaced the invitation link of {name}")


def _signer() -> LinkSigner:
    return LinkSigner(salt="allfours.invitation", sep=".")
