import json
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from tournaments.clubs import private_links

_BAIZE = "#0b3524"
_ICONS = (("icon-192.png", 192, "any"), ("icon-512.png", 512, "any"), ("maskable-512.png", 512, "maskable"))
_OFFLINE_STYLES = ("core/base.css", "core/components.css", "core/forms.css")
_OFFLINE_ICON, _OFFLINE_SCRIPT = "core/icon.svg", "overview/web_app/offline.js"


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    shortcuts = [
        {"name": "My matches", "url": reverse("overview:my-matches")},
        {"name": "Lobby", "url": reverse("games:lobby")},
    ]
    return _render_manifest("/", shortcuts=shortcuts)


@require_safe
@cache_control(private=True, no_cache=True)
def link_manifest(request: HttpRequest, token: str) -> HttpResponse:
    """Serve a manifest whose app opens at a private link, since its player has no other way back to their page."""
    return _render_manifest(private_links.path_for(private_links.read_token(token)))


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Serve the worker from the root, since a worker controls only the pages below its own address.

    The static files' address is part of the script, so browsers install it afresh whenever those files change.
    """
    site = {
        "cacheName": f"offline:{settings.STATIC_URL}",
        "offlinePage": reverse("web-app:offline"),
        "offlineFiles": [_offline_url(name) for name in (*_OFFLINE_STYLES, _OFFLINE_ICON, _OFFLINE_SCRIPT)],
        "signOut": reverse("account_logout"),
        "icon": static("core/icons/icon-192.png"),
        "badge": static("core/icons/badge-96.png"),
    }
    script = Path(str(finders.find("overview/web_app/worker.js"))).read_text("utf-8")
    return HttpResponse(f"self.site = {json.dumps(site)};\n{script}", "text/javascript; charset=utf-8")


@require_safe
def offline_page(request: HttpRequest) -> HttpResponse:
    """Render the offline page without the request, so that it cannot show anything of whoever is signed in."""
    context = {
        "styles": list(map(_offline_url, _OFFLINE_STYLES)),
        "icon": _offline_url(_OFFLINE_ICON),
        "script": _offline_url(_OFFLINE_SCRIPT),
    }
    return HttpResponse(render_to_string("overview/web_app/offline.html", context))


def _render_manifest(start_url: str, **more: object) -> HttpResponse:
    icons = [
        {"src": static(f"core/icons/{name}"), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for name, size, purpose in _ICONS
    ]
    fields = {
        "id": start_url,
        "name": "All Fours",
        "short_name": "All Fours",
        "description": "Tournaments, ratings and live games for card clubs.",
        "lang": "en",
        "start_url": start_url,
        "scope": "/",
        "display": "standalone",
        "theme_color": _BAIZE,
        "background_color": _BAIZE,
        "icons": icons,
    }
    return JsonResponse(fields | more, content_type="application/manifest+json")


def _offline_url(name: str) -> str:
    """Return a file's address on the offline page. It is not the usual one, which the worker can then ignore."""
    return f"{static(name)}?offline"
