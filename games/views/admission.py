"""What the views that start a game share: who may start one, and the limits on how often."""

from django.http import HttpRequest

from core.errors import Forbidden
from core.rate_limits import network_key
from games import rate_limits
from games.play import participants
from games.tables import capacity


def require_host(request: HttpRequest) -> None:
    if not participants.from_request(request).may_host:
        raise Forbidden("Sign in to start a game.")


def admit_person(request: HttpRequest, name: str = "") -> participants.Person:
    """Count the request against the rate limit, and return who made it. A visitor with no account becomes a guest."""
    spend_rate_limit(request)
    return participants.from_request_or_new_guest(request, name)


def spend_rate_limit(request: HttpRequest) -> None:
    if request.user.is_authenticated:
        rate_limits.NEW_TABLES.spend(str(request.user.pk))
    else:
        rate_limits.GUEST_SEATS.spend(origin_of(request))


def origin_of(request: HttpRequest) -> str:
    """Return the hash of the network that a request came from, as `Table.origin` stores it."""
    return capacity.hash_network(network_key(request.META.get("REMOTE_ADDR", "")))
