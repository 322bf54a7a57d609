"""Accounts made from the command line, and API tokens."""

import secrets

from django.core.exceptions import ValidationError

from tournaments.errors import Invalid, Missing
from tournaments.models import ApiToken, User
from tournaments.realtime.credentials import recheck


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


def revoke_tokens(user: User, token: str | None = None) -> int:
    """Revoke one of an account's tokens, or all of them, and close their sockets. Gives how many."""
    tokens = user.tokens.all() if token is None else user.tokens.filter(digest=ApiToken.digest_of(token))
    revoked, _ = tokens.delete()
    if token is not None and not revoked:
        raise Missing(f"That is not a token of {user.username}.")
    recheck(user)
    return revoked
