from django.http import HttpRequest

from tournaments.models import User


class ApiRequest(HttpRequest):
    auth: User


class SignedInRequest(HttpRequest):
    """What a view behind `login_required` is handed."""

    user: User


def current_user(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None
