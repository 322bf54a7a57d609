"""Checks a password, and limits wrong guesses in a way that a guesser cannot use to lock the account's owner out."""

import hashlib
import secrets
import time

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from core import rate_limits
from tournaments.models import User
from tournaments.models.accounts import username_key

#: This cookie marks a browser that has signed in to the account before. That browser has its own rate limit in place of
#: the shared ones, so other people's wrong guesses cannot lock it out.
_COOKIE = "known_browser"
_COOKIE_SECONDS = 365 * 24 * 3600
#: For this long after signing in, a browser is not asked for the password again.
_FRESH_SECONDS = 600
_SIGNED_IN_AT = "signed_in_at"


def authenticate(request: HttpRequest, username: str, password: str) -> User | None:
    """Return the user if the password is right, or else None. Only wrong tries count towards the rate limits."""
    user = User.objects.named(username)
    limits = _rate_limits_for(request, username, user)
    for limit, key in limits:
        limit.spend(key)
    if user is None:
        # This takes as long as checking a password, so the time does not show which usernames exist.
        User().set_password(password)
    if user is None or not user.check_password(password):
        return None
    for limit, key in limits:
        limit.refund(key)
    return user


def is_fresh(request: HttpRequest) -> bool:
    """Return whether this browser signed in a moment ago, so that whoever is using it knows the password."""
    signed_in_at: float = request.session.get(_SIGNED_IN_AT, 0)
    return 0 <= time.time() - signed_in_at < _FRESH_SECONDS


def remember_browser(request: HttpRequest, response: HttpResponse, user: User) -> None:
    request.session[_SIGNED_IN_AT] = time.time()
    response.set_signed_cookie(
        _COOKIE,
        secrets.token_hex(8),
        _cookie_salt(user),
        max_age=_COOKIE_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def _rate_limits_for(request: HttpRequest, username: str, user: User | None) -> list[tuple[rate_limits.RateLimit, str]]:
    """Return the rate limits that apply to a sign-in, each with its key, in the order in which to spend them.

    The account's limit is last, so an IP address that has reached its own limit cannot use up the account's.
    """
    if user and (browser := request.get_signed_cookie(_COOKIE, "", _cookie_salt(user), _COOKIE_SECONDS)):
        return [(rate_limits.WRONG_PASSWORDS, browser)]
    account = hashlib.sha256(username_key(username).encode(errors="replace")).hexdigest()
    address = rate_limits.network_key(request.META.get("REMOTE_ADDR", ""))
    return [
        (rate_limits.WRONG_PASSWORDS_PER_ADDRESS, address),
        (rate_limits.WRONG_PASSWORDS, f"{account}:{address}"),
        (rate_limits.WRONG_PASSWORDS_PER_ACCOUNT, account),
    ]


def _cookie_salt(user: User) -> str:
    """Return a salt that changes with the password, so that knowing an old password earns no extra guesses."""
    return f"{user.pk}:{user.get_session_auth_hash()}"
