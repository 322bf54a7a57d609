"""Authenticates API requests by their bearer token."""

from django.http import HttpRequest
from ninja.security import HttpBearer

from core import rate_limits
from tournaments.models import ApiToken, User


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if owner := ApiToken.owner_of(token):
            rate_limits.API_REQUESTS.spend(ApiToken.digest_of(token))
        return owner
