from collections.abc import Callable

from django.http import HttpResponse
from django.urls import path

from tournaments.spreadsheets import downloads, pages

_DOWNLOADS: dict[str, tuple[Callable[..., HttpResponse], ...]] = {
    "clubs/<slug:slug>": (downloads.members, downloads.results, downloads.ratings),
    "competitions/<int:competition_id>": (downloads.standings, downloads.matches),
}
urlpatterns = [
    path("clubs/<slug:slug>/spreadsheets/", pages.index, name="spreadsheets"),
    path("imports/<int:import_id>/", pages.import_detail, name="import"),
    path("imports/<int:import_id>/progress/", pages.import_progress, name="import-progress"),
    path("imports/<int:import_id>/drop/", pages.drop, name="drop-import"),
    path("imports/<int:import_id>/undo/", pages.undo, name="undo-import"),
    path("imports/<int:import_id>/bad-rows.csv", downloads.bad_rows, name="bad-rows"),
    path("clubs/<slug:slug>/exports/", downloads.new_export, name="new-export"),
    path("exports/<int:export_id>/", downloads.export_detail, name="export"),
    path("exports/<int:export_id>/progress/", downloads.export_progress, name="export-progress"),
    path("exports/<int:export_id>/file/", downloads.export_file, name="export-file"),
    *(
        path(f"{owner}/{view.__name__}.{ending}", view, {"ending": ending}, f"{view.__name__}-{ending}")
        for owner, views in _DOWNLOADS.items()
        for view in views
        for ending in ("csv", "xlsx")
    ),
]
