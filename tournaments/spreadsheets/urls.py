from collections.abc import Callable

from django.http import HttpResponse
from django.urls import path

from tournaments.spreadsheets.views import exports, imports

_DOWNLOADS: dict[str, tuple[Callable[..., HttpResponse], ...]] = {
    "clubs/<slug:slug>": (exports.members, exports.results, exports.ratings),
    "competitions/<int:competition_id>": (exports.standings, exports.matches, exports.statement),
    "series/<int:series_id>": (exports.totals,),
}
app_name = "spreadsheets"
urlpatterns = [
    path("clubs/<slug:slug>/spreadsheets/", imports.index, name="index"),
    path("imports/<int:import_id>/", imports.import_detail, name="import"),
    path("imports/<int:import_id>/progress/", imports.import_progress, name="import-progress"),
    path("imports/<int:import_id>/drop/", imports.drop, name="drop-import"),
    path("imports/<int:import_id>/undo/", imports.undo, name="undo-import"),
    path("imports/<int:import_id>/bad-rows.csv", exports.bad_rows, name="bad-rows"),
    path("clubs/<slug:slug>/exports/", exports.new_export, name="new-export"),
    path("exports/<int:export_id>/", exports.export_detail, name="export"),
    path("exports/<int:export_id>/progress/", exports.export_progress, name="export-progress"),
    path("exports/<int:export_id>/file/", exports.export_file, name="export-file"),
    path("competitions/<int:competition_id>/prize-lists.csv", exports.prizes, {"ending": "csv"}, "prize-lists-csv"),
    path("competitions/<int:competition_id>/prize-lists.xlsx", exports.prizes, {"ending": "xlsx"}, "prize-lists-xlsx"),
    *(
        path(f"seasons/<int:season_id>/statement.{end}", exports.statement, {"ending": end}, f"season-statement-{end}")
        for end in ("csv", "xlsx")
    ),
    *(
        path(f"{owner}/{view.__name__}.{ending}", view, {"ending": ending}, f"{view.__name__}-{ending}")
        for owner, views in _DOWNLOADS.items()
        for view in views
        for ending in ("csv", "xlsx")
    ),
]
