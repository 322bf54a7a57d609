"""Accounts made from the command line, and API tokens."""

import secrets

from django.core.exceptions import ValidationError

from tournaments.errors import Invalid
from tournaments.models import ApiToken, User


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
