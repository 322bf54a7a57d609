"""What every page of a club shares."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import render
from django.utils import timezone

from tournaments.clubs.permissions import Access


def club_page(request: HttpRequest, access: Access, template: str, /, **context: Any) -> HttpResponse:
    """Render under the club's heading, in its time zone or that of the season which the page is about."""
    with timezone.override((context.get("season") or context.get("competition") or access.club).time_zone):
        return render(request, template, {"access": access, "club": access.club, **context})


def absolute_url(request: HttpRequest, path: str) -> str:
    """A link that is made on the hall's laptop must still work on a phone, for which `localhost` is the phone."""
    if settings.SITE_URL:
        return f"{settings.SITE_URL}{path}"
    host, port = split_domain_port(request.get_host())
    if host in settings.LOOPBACK_HOSTS and settings.NETWORK_HOST:
        return f"{request.scheme}://{settings.NETWORK_HOST}{f':{port}' if port else ''}{path}"
    return request.build_absolute_uri(path)
