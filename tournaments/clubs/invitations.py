"""Links that let someone in. Each is a signed value with a counter: it can be shown again, or revoked."""

from dataclasses import dataclass

from django.core import signing
from django.db import transaction
from django.db.models import F
from django.urls import reverse

from tournaments.clubs.changes import audit, changing
from tournaments.clubs.mentions import mention
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.players import delete_if_unused
from tournaments.errors import Conflict, Missing
from tournaments.models import Club, Membership, Player, User

_SPENT = "This link has been used or withdrawn. Ask for a new one."


@dataclass(frozen=True)
class Invitation:
    club: Club
    #: The record that the guest will take over. Without one, they join as a new player.
    player: Player | None = None


def invitation_path(invited_to: Club | Player) -> str:
    return reverse("invitation", args=[_token(invited_to)])


def read_invitation(token: str) -> Invitation:
    match _unsigned(token).split("-"):
        case ["club", pk, version] if club := Club.objects.filter(pk=int(pk), link_version=int(version)).first():
            return Invitation(club)
        case ["player", pk, version]:
            unclaimed = Player.objects.filter(user=None, bot="", anonymous=False)
            if player := unclaimed.filter(pk=int(pk), link_version=int(version)).first():
                return Invitation(player.club, player)
    raise Missing(_SPENT)


def accept_invitation(user: User, token: str) -> Club:
    club = read_invitation(token).club
    with changing(club):
        # Read again under the lock, in case two people hold the one link.
        invited = read_invitation(token).player
        own = club.players.filter(user=user).first()
        if invited:
            if own and not delete_if_unused(own):
                raise Conflict(f"You already play in {club} as {own}, so ask an organiser to merge {invited} in.")
            Player.objects.filter(pk=invited.pk).update(user=user, link_version=F("link_version") + 1)
        elif own is None and not club.players.filter(name__iexact=str(user), user=None, bot="").exists():
            # Where the name is already on the list, it is for an organiser to say whether this is the same person.
            Player.objects.create(club=club, name=str(user), user=user)
        membership, joined = Membership.objects.get_or_create(club=club, user=user)
        if joined or invited:
            audit(club, user, "member.joined", membership, f"Joined as {mention(invited or own or user)}")
    return club


def link_member(actor: User, player: Player, user: User) -> None:
    """An organiser says that a member is one of the players on the list."""
    require(actor, player.club, Power.ORGANISE)
    accept_invitation(user, _token(player))


def revoke_invitation(actor: User, club: Club, player: Player | None = None) -> None:
    require(actor, club, Power.ORGANISE)
    subject = player or club
    with changing(club):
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
    return reverse("first-organiser", args=[_signer().sign("first")])


def check_first_organiser_link(token: str) -> None:
    if _unsigned(token) != "first" or first_organiser_path() is None:
        raise Missing(_SPENT)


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
        raise Missing("This link is not one of ours. Check that all of it was copied.") from error
