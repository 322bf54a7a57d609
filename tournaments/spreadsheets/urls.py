from collections.abc import Callable

from django.http import HttpResponse
from django.urls import path

from tournaments.spreadsheets import downloads, pages

_DOWNLOADS: dict[str, tuple[Callable[..., HttpResponse], ...]] = {
    "clubs/<slug:slug>": (downloads.members, downloads.results, downloads.ratings),
    "competitions/<int:competition_id>": (downloads.standings, downloads.matches),
}
urlpatterns = [
    path("clubs/<slug:slug>/spreadsheets/", pages.spreadsheets, name="spreadsheets"),
    path("imports/<int:import_id>/", pages.import_page, name="import"),
    path("imports/<int:import_id>/progress/", pages.progress, name="import-progress"),
    path("imports/<int:import_id>/drop/", pages.drop, name="drop-import"),
    path("imports/<int:import_id>/undo/", pages.undo, name="undo-import"),
    *(
        path(f"{owner}/{view.__name__}.{ending}", view, {"ending": ending}, f"{view.__name__}-{ending}")
        for owner, views in _DOWNLOADS.items()
        for view in views
        for ending in ("csv", "xlsx")
    ),
]
