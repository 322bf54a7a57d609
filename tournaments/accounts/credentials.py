"""Creates founders' accounts, issues and revokes API tokens, changes passwords, and signs links.

Each end of access is recorded as a `Revocation`, so that restoring a backup does not bring the access back.
"""

import secrets
from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.errors import Invalid, NotFound
from tournaments.accounts.socket_access import recheck_sockets
from tournaments.models import ApiToken, User
from tournaments.models.accounts import Revocation


class LinkSigner(signing.Signer):
    """Signs the token in a link, and raises `NotFound` for a token that is forged or cut short."""

    def unsign(self, signed_value: str) -> str:
        try:
            return super().unsign(signed_value)
        except signing.BadSignature as error:
            raise NotFound("This link is not one of ours. Check that all of it was copied.") from error


def create_founder(username: str) -> User:
    """Create an account that may found clubs. It has no password until one is set for it."""
    user = User(username=username, may_found_clubs=True)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), "name") from error
    user.save()
    return user


def issue_token(user: User, name: str = "") -> str:
    token = f"af_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, digest=ApiToken.digest_of(token), name=name, ending=token[-4:])
    return token


def revoke_tokens(user: User, token: str | None = None) -> int:
    """Revoke one of an account's tokens, or all of them. Return how many there were."""
    tokens = user.tokens.all() if token is None else user.tokens.filter(digest=ApiToken.digest_of(token))
    count = delete_tokens(user, tokens)
    if token is not None and not count:
        raise NotFound(f"That is not a token of {user.username}.")
    return count


@transaction.atomic
def delete_tokens(user: User, tokens: QuerySet[ApiToken]) -> int:
    """Delete some of an account's tokens, close their sockets, and return how many there were."""
    digests = list(tokens.values_list("digest", flat=True))
    for digest in digests:
        Revocation.record(Revocation.Kind.TOKEN, digest)
    tokens.filter(digest__in=digests).delete()
    recheck_sockets(user)
    return len(digests)


@transaction.atomic
def record_password_change(user: User) -> int:
    """Record the change, and end the user's reset links and API tokens. Return the number of tokens.

    Django ends their other sessions, and a push subscription ends with its session.
    """
    Revocation.record(Revocation.Kind.PASSWORD, user.pk)
    User.objects.filter(pk=user.pk).update(reset_nonce="")
    return revoke_tokens(user)


def recover_account(user: User, password: str) -> None:
    """Set the password of someone who has lost theirs. The caller has checked their code or link, under a lock.

    The recovery code ends even if a link was used, because whoever had the account meanwhile could have made it.
    """
    user.set_password(password)
    user.recovery_digest, user.recovery_at = "", None
    user.save(update_fields=["password", "recovery_digest", "recovery_at"])
    Revocation.record(Revocation.Kind.RECOVERY, user.pk)
    record_password_change(user)


def record_sign_out(session_key: str) -> None:
    """Record that a session ended, and delete such records once their sessions would have expired anyway."""
    max_age = timedelta(seconds=settings.SESSION_COOKIE_AGE)
    Revocation.objects.filter(kind=Revocation.Kind.SESSION, at__lt=timezone.now() - max_age).delete()
    Revocation.record(Revocation.Kind.SESSION, ApiToken.digest_of(session_key))
