"""Serves calendar feeds. A calendar app cannot sign in, so each address is signed and names the user it is for."""

from django.core import signing
from django.db.models import F
from django.urls import reverse

from core.errors import NotFound
from tournaments.clubs.audit_log import audit
from tournaments.clubs.locking import lock_club
from tournaments.clubs.permissions import Power, get_access, require
from tournaments.models import Club, Competition, Player, Team, User
from tournaments.models.accounts import Revocation

FeedSubject = Player | Team | Competition | Club

_KINDS: dict[str, type[FeedSubject]] = {"player": Player, "team": Team, "competition": Competition, "club": Club}


def feed_path(subject: FeedSubject, holder: User | None = None) -> str:
    """Return a feed's address, made for the user `holder` or, if that is None, for any visitor.

    A player's feed is always made for that player's own account, whatever `holder` is.
    """
    holder_id = subject.user_id if isinstance(subject, Player) else holder and holder.pk
    value = f"{subject._meta.model_name}-{subject.pk}-{club_of(subject).feed_version}-{holder_id or 0}"
    return reverse("leagues:calendar", args=[_signer().sign(value)])


def parse_token(token: str) -> FeedSubject:
    try:
        kind, pk, version, *holder = _signer().unsign(token).split("-")
    except signing.BadSignature as error:
        raise NotFound("This calendar address is not valid. Copy it again from the club’s site.") from error
    subject = _KINDS[kind].objects.filter(pk=pk).first()
    if (
        subject is None
        or club_of(subject).is_closed
        or club_of(subject).feed_version != int(version)
        or not (_can_read(subject, int(holder[0])) if holder else _is_valid_without_holder(subject))
    ):
        raise NotFound("This calendar address no longer works. Get a new one from the club’s site.")
    return subject


def revoke_feeds(actor: User, club: Club) -> None:
    require(actor, club, Power.ORGANISE)
    with lock_club(club):
        Club.objects.filter(pk=club.pk).update(feed_version=F("feed_version") + 1)
        audit(club, actor, "link.revoked", club, "Replaced every calendar address")


def club_of(subject: FeedSubject) -> Club:
    return subject if isinstance(subject, Club) else subject.club


def _can_read(subject: FeedSubject, holder_id: int) -> bool:
    if isinstance(subject, Player) and (subject.user_id or 0) != holder_id:
        return False
    holder = User.objects.filter(pk=holder_id).first()
    return (holder is None or holder.is_active) and get_access(holder, club_of(subject)).has(Power.SEE)


def _is_valid_without_holder(subject: FeedSubject) -> bool:
    """Return whether an address that names no user still works. It stops once anyone who may have it loses access."""
    if isinstance(subject, Player):
        if subject.anonymous or subject.former_members.exists():
            return False
        if subject.user:
            return subject.user.is_active
    club = club_of(subject)
    was_public = Revocation.objects.filter(kind=Revocation.Kind.VISITORS, subject=str(club.pk))
    return club.is_public or not (club.former_members.exists() or was_public.exists())


def _signer() -> signing.Signer:
    return signing.Signer(salt="allfours.calendar", sep=".")
