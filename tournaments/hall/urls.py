from django.urls import include, path

from tournaments.hall import desk_pages, display_pages, link_pages, pad_pages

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
of_a_link = [
    path("", link_pages.home, name="private-link"),
    path("check-in/<int:entry_id>/", link_pages.check_in, name="link-check-in"),
    path("matches/<int:match_id>/", link_pages.report, name="link-report"),
    path("matches/<int:match_id>/confirm/<int:entry_id>/", link_pages.confirm, name="link-confirm"),
    path("matches/<int:match_id>/scorepad/", pad_pages.pad, name="link-scorepad"),
    path("matches/<int:match_id>/scorepad/<int:attempt>/", pad_pages.taps),
]
urlpatterns = [
    path("competitions/<int:competition_id>/", include(of_a_competition)),
    path("entries/<int:entry_id>/mark/", desk_pages.mark, name="mark-entry"),
    path("entries/<int:entry_id>/pin/", desk_pages.pin, name="pin-entry"),
    path("players/<int:player_id>/link/", link_pages.hand_over, name="hand-over-link"),
    path("matches/<int:match_id>/slip/", link_pages.slip, name="slip"),
    path("matches/<int:match_id>/scorepad/", pad_pages.pad, name="scorepad"),
    path("matches/<int:match_id>/scorepad/<int:attempt>/", pad_pages.taps),
    path("me/<str:token>/", include(of_a_link)),
]
