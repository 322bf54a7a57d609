"""Renders a page under a club's heading, and builds links to share."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from tournaments.clubs.network import is_loopback
from tournaments.clubs.permissions import Access
from tournaments.clubs.phone_address import PhoneAddress

#: This gives a page's club and its revision, so that visitors' refreshes can share the page until the club changes.
REVISION_HEADER = "X-Club-Revision"


def render_club_page(request: HttpRequest, access: Access, template: str, /, **context: Any) -> HttpResponse:
    """Render a club's page, with times in the zone of the context's season or competition, or else of the club."""
    with timezone.override((context.get("season") or context.get("competition") or access.club).time_zone):
        response = render(request, template, {"access": access, "club": access.club, **context})
    response[REVISION_HEADER] = f"{access.club.pk} {access.club.revision}"
    return response


def absolute_url(request: HttpRequest, path: str) -> str:
    """Return the full URL of a path, for sharing. `localhost` becomes an address that phones can open, if one exists.

    A QR code uses `PhoneAddress` instead, which gives no link at all when no phone could open it.
    """
    if settings.SITE_URL:
        return f"{settings.SITE_URL}{path}"
    address = PhoneAddress(request)
    return (is_loopback(address.host) and address.url(path)) or request.build_absolute_uri(path)
