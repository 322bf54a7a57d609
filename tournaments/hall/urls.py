from django.urls import include, path

from tournaments.hall import desk_pages, display_pages, link_urls

of_a_competition = [
    path("hall/", desk_pages.settings_page, name="hall-settings"),
    path("desk/", desk_pages.desk_page, name="desk"),
    path("board/", desk_pages.board, name="board"),
    path("screen/", display_pages.screen, name="screen"),
    *(
        path(f"hall/{name}/", desk_pages.step, {"name": name}, f"hall-{name}")
        for name in ("partners", "remove-single", "draw", "again", "hold", "go-on")
    ),
    *(path(f"print/{name}/", display_pages.paper, {"name": name}, f"print-{name}") for name in display_pages.LAYOUTS),
]
urlpatterns = [
    path("competitions/<int:competition_id>/", include(of_a_competition)),
    path("entries/<int:entry_id>/mark/", desk_pages.mark, name="mark-entry"),
    path("entries/<int:entry_id>/pin/", desk_pages.pin, name="pin-entry"),
    *link_urls.urlpatterns,
]
