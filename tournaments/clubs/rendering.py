"""What every page of a club shares."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from tournaments.clubs.permissions import Access


def club_page(request: HttpRequest, access: Access, template: str, /, **context: Any) -> HttpResponse:
    """Render under the club's heading, in its time zone or that of the season which the page is about."""
    with timezone.override((context.get("season") or context.get("competition") or access.club).time_zone):
        return render(request, template, {"access": access, "club": access.club, **context})


def absolute_url(request: HttpRequest, path: str) -> str:
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)
