"""Lets a stranger ask to join a public club. `tournaments.joining` answers the request, and can also withdraw it."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from core.errors import Conflict, Forbidden, Refusal
from core.rate_limits import RateLimit
from tournaments.clubs import notify, roles
from tournaments.clubs.locking import broadcast_change, lock_club_row
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.phone_numbers import clean_phone
from tournaments.clubs.typed_text import clean_line
from tournaments.models import Club, JoinRequest, Notice, User
from tournaments.models.joining import MESSAGE_LENGTH

MAX_PENDING = 500
#: While more requests than this are waiting, a new one makes no notice, so that a flood cannot fill anyone's mail.
MAX_ANNOUNCED = 20
#: For this long, someone who was declined cannot ask again, and an organiser can still change their mind.
DECLINED_FOR = timedelta(days=7)
REQUESTS = RateLimit("join-requests", 10, 24 * 3600, "You have asked to join too many times today. Try again tomorrow.")


def takes_requests(club: Club) -> bool:
    return club.is_public and club.takes_requests


def pending_requests(club: Club) -> QuerySet[JoinRequest]:
    # A restore can bring back a request from before its account was banned.
    barred = roles.barred_members(club).values("user")
    return club.join_requests.filter(state=JoinRequest.State.PENDING).exclude(user__in=barred)


def pending_request(user: User | None, club: Club) -> JoinRequest | None:
    return pending_requests(club).filter(user=user).first() if user else None


def lately_declined(club: Club) -> QuerySet[JoinRequest]:
    return club.join_requests.filter(state=JoinRequest.State.DECLINED, answered_at__gt=timezone.now() - DECLINED_FOR)


def find_objection(user: User | None, club: Club) -> str | None:
    """Return the reason why this person cannot ask to join, or None if they can or already have."""
    refusal = None if pending_request(user, club) else _find_refusal(user, club)
    return refusal.message if refusal else None


def ask_to_join(user: User, club: Club, message: str = "", phone: str = "") -> JoinRequest | None:
    """Store a request and tell the organisers, or return None if the user is a member.

    Asking again while a request is pending only replaces the message or the phone number, if one is given.
    """
    require(user, club, Power.SEE)
    details = {"message": clean_line(message, MESSAGE_LENGTH, "message"), "phone": clean_phone(phone)}
    # A repeat changes nothing and is not rate-limited, so it must not make the club's open pages refresh.
    with transaction.atomic():
        lock_club_row(club.pk)
        club.refresh_from_db()
        if require(user, club, Power.SEE).has(Power.PLAY):
            return None
        if pending := pending_request(user, club):
            if changes := {name: value for name, value in details.items() if value not in ("", getattr(pending, name))}:
                REQUESTS.spend(str(user.pk))
                club.join_requests.filter(pk=pending.pk).update(**changes)
                pending.refresh_from_db()
                broadcast_change(club.pk)
            return pending
        if refusal := _find_refusal(user, club):
            raise refusal
        REQUESTS.spend(str(user.pk))
        # Each request has an id of its own, so that an organiser's old page cannot answer a newer request.
        club.join_requests.filter(user=user).delete()
        request = club.join_requests.create(user=user, **details)
        broadcast_change(club.pk)
        if pending_requests(club).count() <= MAX_ANNOUNCED:
            # The notice names nobody, so that a stranger cannot put words into the organisers' mail.
            text, path = f"Someone has asked to join {club}", reverse("joining:requests", args=[club.slug])
            notify.send_to_organisers(club, Notice.Kind.MEMBER, request.notice_key, text, path)
    return request


def _find_refusal(user: User | None, club: Club) -> Refusal | None:
    if user and roles.barred_members(club).filter(user=user).exists():
        return Forbidden(f"The organisers of {club} do not take requests from this account.")
    if not takes_requests(club):
        return Conflict(f"People join {club} only by invitation. Ask an organiser for the joining link.")
    if user and lately_declined(club).filter(user=user).exists():
        return Conflict(f"{club} declined your request. You can ask again a week after that answer.")
    if pending_requests(club).count() >= MAX_PENDING:
        return Conflict(f"{club} has {MAX_PENDING} requests waiting, and can take no more until they are answered.")
    return None
