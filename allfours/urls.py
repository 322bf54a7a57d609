from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from allfours.api import api
from tournaments.clubs.sign_up import too_many_tries


def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return HttpResponse("the database is not answering\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


handler429 = too_many_tries
urlpatterns = [
    path("healthz", healthz),
    path("api/v1/", api.urls),
    path("", include("games.urls")),
    path("", include("tournaments.urls")),
]
