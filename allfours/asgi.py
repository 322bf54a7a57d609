"""The ASGI application, which routes a connection to static files, Django's views or a socket consumer."""

import os
from typing import Any

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "allfours.settings")

from django.core.asgi import get_asgi_application

pages = get_asgi_application()

# These imports need the app registry, which `get_asgi_application` has just filled.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from django.conf import settings  # noqa: E402
from django.contrib.staticfiles import finders  # noqa: E402
from django.urls import re_path  # noqa: E402

from allfours.health import web_heartbeat  # noqa: E402
from allfours.runtime.body_limit import BodyLimitMiddleware  # noqa: E402
from allfours.runtime.page_refreshes import PageRefreshMiddleware  # noqa: E402
from allfours.runtime.proxies import TrustedProxyMiddleware  # noqa: E402
from allfours.runtime.static_files import StaticFiles  # noqa: E402
from games.live.consumers import TableConsumer  # noqa: E402
from tournaments.accounts.consumers import AuthenticatedConsumer  # noqa: E402
from tournaments.clubs.consumers import ClubChangesConsumer  # noqa: E402

# A static file's address changes with its content, so browsers may cache it for a year. The offline scorepad relies on
# that cache.
max_age = 0 if settings.DEBUG else 365 * 24 * 3600
files = StaticFiles(BodyLimitMiddleware(PageRefreshMiddleware(pages)), max_age=max_age, autorefresh=settings.DEBUG)
for folder in {storage.location for finder in finders.get_finders() for _, storage in finder.list(None)}:
    files.add_files(folder, prefix=settings.STATIC_URL)

# Django's type stubs accept only views here, not consumers.
route: Any = re_path
sockets = [
    route(r"^ws/tables/(?P<code>[a-z0-9]+)$", TableConsumer.as_asgi()),
    route(r"^ws/changes$", ClubChangesConsumer.as_asgi()),
    route("", AuthenticatedConsumer.as_asgi()),
]
protocols = ProtocolTypeRouter({"http": files, "websocket": URLRouter(sockets), "lifespan": web_heartbeat.lifespan})
application = TrustedProxyMiddleware(protocols, settings.TRUSTED_PROXIES, settings.SECURE_SSL_REDIRECT)
