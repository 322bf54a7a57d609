"""Accounts made from the command line, API tokens, and the ending of an account's access."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from core.errors import Invalid, NotFound
from tournaments.accounts.socket_access import recheck_sockets
from tournaments.models import ApiToken, User
from tournaments.models.accounts import Revocation


def create_founder(username: str) -> User:
    """An account that may found clubs. It has no password until `allfours changepassword` gives it one."""
    user = User(username=username, may_found_clubs=True)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), "name") from error
    user.save()
    return user


def issue_token(user: User) -> str:
    token = f"af_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, digest=ApiToken.digest_of(token))
    return token


@transaction.atomic
def revoke_tokens(user: User, token: str | None = None) -> int:
    """Revoke one of an account's tokens, or all of them, and close their sockets. Return how many there were."""
    tokens = user.tokens.all() if token is None else user.tokens.filter(digest=ApiToken.digest_of(token))
    digests = list(tokens.values_list("digest", flat=True))
    if token is not None and not digests:
        raise NotFound(f"That is not a token of {user.username}.")
    for digest in digests:
        Revocation.record(Revocation.Kind.TOKEN, digest)
    tokens.filter(digest__in=digests).delete()
    recheck_sockets(user)
    return len(digests)


@transaction.atomic
def record_password_change(user: User) -> int:
    """End what the old password gave, and return how many tokens that was. Django ends the other sign-ins itself."""
    Revocation.record(Revocation.Kind.PASSWORD, user.pk)
    return revoke_tokens(user)


def record_sign_out(session_key: str) -> None:
    """Record that a session was ended, and forget those that would have expired by now in any backup."""
    longest = timedelta(seconds=settings.SESSION_COOKIE_AGE)
    Revocation.objects.filter(kind=Revocation.Kind.SESSION, at__lt=timezone.now() - longest).delete()
    Revocation.record(Revocation.Kind.SESSION, ApiToken.digest_of(session_key))
