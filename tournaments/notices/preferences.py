"""A user's choice of notices and e-mail address, and the link that stops their e-mail."""

from datetime import timedelta

from allauth.account.models import EmailAddress
from django.core import signing
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from core.errors import Conflict, NotFound
from tournaments.models import Notice, User

KINDS = [(kind, label) for kind, label in Notice.Kind.choices if kind != Notice.Kind.ADDRESS]
_MAX_LINKS_A_DAY = 5


def change_address(request: HttpRequest, user: User, email: str) -> None:
    """Mail a confirmation link to a new address, which allauth copies to `user.email` once it is confirmed."""
    # allauth's own limit is by address, so it would let one account silently block another's link.
    links = user.notices.filter(kind=Notice.Kind.ADDRESS, created_at__gt=timezone.now() - timedelta(days=1))
    if links.count() >= _MAX_LINKS_A_DAY:
        raise Conflict(f"Only {_MAX_LINKS_A_DAY} links are sent in a day. Use the last, or try tomorrow.", "address")
    EmailAddress.objects.filter(user=user, verified=False).exclude(email=email).delete()
    EmailAddress.objects.add_email(request, user, email).send_confirmation(request)


def remove_address(user: User) -> None:
    EmailAddress.objects.filter(user=user).delete()
    User.objects.filter(pk=user.pk).update(email="")


def unsubscribe_path(user: User) -> str:
    return reverse("notices:unsubscribe", args=[signing.Signer(salt="allfours.unsubscribe").sign(str(user.pk))])


def read_unsubscribe_token(token: str) -> int:
    """Return the id of the user whom an unsubscribe link is for."""
    try:
        return int(signing.Signer(salt="allfours.unsubscribe").unsign(token))
    except signing.BadSignature as error:
        raise NotFound("This link is not one of ours. Check that all of it was copied.") from error
