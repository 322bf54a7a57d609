from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.views.decorators.cache import never_cache

from tournaments.accounts.hosts import require_host
from tournaments.accounts.requests import SignedInRequest


def host_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Decorate a view so that only a host can use it, and nothing keeps a copy of its page."""

    @never_cache
    @login_required
    @wraps(view)
    def wrapper(request: SignedInRequest, **arguments: Any) -> HttpResponse:
        require_host(request.user)
        return view(request, **arguments)

    return wrapper
