"""A user's choice of notices and e-mail address, and the link that stops their e-mail."""

from datetime import timedelta

from allauth.account.models import EmailAddress
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from core.errors import Conflict
from tournaments.accounts.credentials import LinkSigner
from tournaments.models import Notice, User

_ALWAYS_SENT = (Notice.Kind.ADDRESS, Notice.Kind.RESET, Notice.Kind.ACCESS)
KINDS = [(kind, label) for kind, label in Notice.Kind.choices if kind not in _ALWAYS_SENT]
_MAX_LINKS_A_DAY = 5


def change_address(request: HttpRequest, user: User, email: str) -> None:
    """Mail a confirmation link to a new address, which allauth copies to `user.email` once it is confirmed."""
    # allauth's own limit is by address, so it would let one account silently block another's link.
    links = user.notices.filter(kind=Notice.Kind.ADDRESS, created_at__gt=timezone.now() - timedelta(days=1))
    if links.count() >= _MAX_LINKS_A_DAY:
        raise Conflict(f"Only {_MAX_LINKS_A_DAY} links are sent in a day. Use the last, or try tomorrow.", "address")
    EmailAddress.objects.filter(user=user, verified=False).exclude(email=email).delete()
    EmailAddress.objects.add_email(request, user, email).send_confirmation(request)


def unsubscribe_path(user: User) -> str:
    return reverse("notices:unsubscribe", args=[unsubscribe_signer().sign(str(user.pk))])


def unsubscribe_signer() -> LinkSigner:
    return LinkSigner(salt="allfours.unsubscribe")
