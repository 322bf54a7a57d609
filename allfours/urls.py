"""The site's routes. Each subject keeps its own in a `urls` module."""

from django.urls import include, path

from allfours.api import api
from allfours.health.views import healthz, readyz, server_error
from tournaments.accounts.views.account import rate_limited

handler429 = rate_limited
handler500 = server_error
urlpatterns = [
    path("healthz", healthz),
    path("readyz", readyz),
    path("api/v1/", api.urls),
    path("", include("overview.urls")),
    path("", include("overview.players.urls")),
    path("", include("overview.web_app.urls")),
    path("", include("overview.hosting.urls")),
    path("", include("overview.deletion.urls")),
    path("", include("games.urls")),
    path("", include("games.daily.urls")),
    path("", include("tournaments.urls")),
]
