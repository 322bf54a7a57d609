"""Types and helpers for finding the user behind a request."""

from django.http import HttpRequest

from tournaments.models import User


class ApiRequest(HttpRequest):
    """The request that an API route receives. `auth` is the owner of its token."""

    auth: User


class SignedInRequest(HttpRequest):
    """The request that a view behind `login_required` receives."""

    user: User


def current_user(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None
