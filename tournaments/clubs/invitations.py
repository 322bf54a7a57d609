"""Links that let someone in. Each is a signed value with a counter: it can be shown again, or revoked."""

from dataclasses import dataclass

from django.core import signing
from django.db import transaction
from django.db.models import F
from django.urls import reverse

from core.errors import Forbidden, NotFound
from core.stale_pages import require_unchanged
from tournaments.clubs import claims, roles
from tournaments.clubs.audit_log import audit, mention
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, require
from tournaments.models import Club, Player, User

_SPENT = "This link has been used or withdrawn. Ask for a new one."


@dataclass(frozen=True)
class Invitation:
    club: Club
    #: The record that the guest will take over. Without one, they join as a new player.
    player: Player | None = None


def invitation_path(invited_to: Club | Player) -> str:
    return reverse("clubs:invitation", args=[_token(invited_to)])


def read_invitation(token: str) -> Invitation:
    match _unsigned(token).split("-"):
        case ["club", pk, version] if club := Club.objects.filter(pk=int(pk), link_version=int(version)).first():
            return Invitation(club)
        case ["player", pk, version]:
            unclaimed = Player.objects.filter(user=None, bot="", anonymous=False)
            if player := unclaimed.filter(pk=int(pk), link_version=int(version)).first():
                return Invitation(player.club, player)
    raise NotFound(_SPENT)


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
    """Removing someone ends their player's invitation, so one that works is an organiser's asking them back."""
    if (removal := roles.barred_members(club).filter(user=user).first()) and not (
        invited and invited == removal.player
    ):
        raise Forbidden(f"You were removed from {club}. Ask an organiser to let you back, under Members.")


def revoke_invitation(actor: User, club: Club, player: Player | None = None, seen: str | None = None) -> None:
    """`seen` is the `link_version` that the page showed, so that a link made since then is not withdrawn unseen."""
    require(actor, club, Power.ORGANISE)
    subject = player or club
    with lock_club(club):
        subject.refresh_from_db(fields=["link_version"])
        require_unchanged(seen, str(subject.link_version), "The link")
        type(subject).objects.filter(pk=subject.pk).update(link_version=F("link_version") + 1)
        audit(
            club,
            actor,
            "link.revoked",
            subject,
            f"Replaced the invitation link of {mention(player) if player else club}",
        )


def first_organiser_path() -> str | None:
    """The link that a new site prints. There is none once somebody runs the site or a real club exists."""
    if User.objects.filter(may_found_clubs=True).exists() or Club.objects.filter(is_sample=False).exists():
        return None
    return reverse("clubs:first-organiser", args=[_signer().sign("first")])


def check_first_organiser_link(token: str) -> None:
    if _unsigned(token) != "first" or first_organiser_path() is None:
        raise NotFound(_SPENT)


@transaction.atomic
def become_first_organiser(user: User, token: str) -> None:
    check_first_organiser_link(token)
    User.objects.filter(pk=user.pk).update(may_found_clubs=True)


def _token(invited_to: Club | Player) -> str:
    return _signer().sign(f"{invited_to._meta.model_name}-{invited_to.pk}-{invited_to.link_version}")


def _signer() -> signing.Signer:
    return signing.Signer(salt="allfours.invitation", sep=".")


def _unsigned(token: str) -> str:
    try:
        return _signer().unsign(token)
    except signing.BadSignature as error:
        raise NotFound("This link is not one of ours. Check that all of it was copied.") from error
