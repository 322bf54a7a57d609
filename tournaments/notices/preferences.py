"""What a person wants to be told, and where. An address is theirs only once they have followed a link sent to it."""

import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from core.after_commit import queue_task
from core.errors import Conflict, NotFound
from tournaments.models import Notice, User

KINDS = [(kind, label) for kind, label in Notice.Kind.choices if kind != Notice.Kind.ADDRESS]
_LINK_LASTS = timedelta(days=7)
_LINKS_A_DAY = 5


@transaction.atomic
def save(user: User, kinds: Sequence[str], time_zone: str, wants_mail: bool, address: str) -> bool:
    """Save a person's choices, and return whether a link is being sent to a new address."""
    user.muted_notices = [kind for kind, _ in KINDS if kind not in kinds]
    user.time_zone, user.wants_mail, user.email = time_zone, wants_mail, user.email if address else ""
    user.save(update_fields=["muted_notices", "time_zone", "wants_mail", "email"])
    if address == user.email:
        return False
    if not settings.MAIL_IS_ON:
        raise Conflict("This site sends no e-mail.", "address")
    sent = user.notices.filter(kind=Notice.Kind.ADDRESS, created_at__gt=timezone.now() - timedelta(days=1))
    if sent.count() >= _LINKS_A_DAY:
        raise Conflict(f"Only {_LINKS_A_DAY} links are sent in a day. Use the last, or try tomorrow.", "address")
    token = signing.dumps([user.pk, address], salt="allfours.address")
    Notice.objects.create(
        user=user,
        kind=Notice.Kind.ADDRESS,
        key=f"address:{secrets.token_hex()}",
        text="Follow this link to get All Fours notices at this address. If you did not ask for them, do nothing",
        path=reverse("notices:confirm-address", args=[token]),
        read_at=timezone.now(),
        mail_to=address,
        mail_due_at=timezone.now(),
    )
    queue_task("notices.mail")
    return True


def read_address_link(token: str) -> tuple[int, str]:
    try:
        user_id, address = signing.loads(token, salt="allfours.address", max_age=_LINK_LASTS)
    except signing.BadSignature as error:
        raise NotFound("This link is too old, or not all of it was copied. Ask for another.") from error
    latest = Notice.objects.filter(user=user_id, kind=Notice.Kind.ADDRESS).first()
    if latest and latest.mail_to != address:
        raise NotFound("Another address has been given since this link was sent.")
    return user_id, address


def confirm_address(token: str) -> None:
    user_id, address = read_address_link(token)
    User.objects.filter(pk=user_id).update(email=address, wants_mail=True)


def unsubscribe_path(user: User) -> str:
    return reverse("notices:unsubscribe", args=[signing.Signer(salt="allfours.unsubscribe").sign(str(user.pk))])


def read_unsubscribe_link(token: str) -> int:
    try:
        return int(signing.Signer(salt="allfours.unsubscribe").unsign(token))
    except signing.BadSignature as error:
        raise NotFound("This link is not one of ours. Check that all of it was copied.") from error


def unsubscribe(token: str) -> None:
    User.objects.filter(pk=read_unsubscribe_link(token)).update(wants_mail=False)
