from django.urls import include, path

from tournaments.hall import board_pages, desk_pages, display_pages, link_urls

of_a_competition = [
    path("hall/", desk_pages.hall_settings, name="hall-settings"),
    path("desk/", desk_pages.desk_page, name="desk"),
    path("board/", board_pages.board, name="board"),
    path("screen/", display_pages.screen, name="screen"),
    path("hall/mark-single/", desk_pages.mark_single, name="hall-mark-single"),
    path("hall/remove-single/", desk_pages.remove_single, name="hall-remove-single"),
    path("hall/partners/", desk_pages.draw_partners, name="hall-partners"),
    path("hall/draw/", desk_pages.close_desk, name="hall-draw"),
    path("hall/hold/", board_pages.hold, {"held": True}, name="hall-hold"),
    path("hall/go-on/", board_pages.hold, {"held": False}, name="hall-go-on"),
    path("hall/again/", board_pages.same_again, name="hall-again"),
    *(
        path(f"print/{name}/", display_pages.print_page, {"name": name}, f"print-{name}")
        for name in display_pages.LAYOUTS
    ),
]
urlpatterns = [
    path("competitions/<int:competition_id>/", include(of_a_competition)),
    path("entries/<int:entry_id>/mark/", desk_pages.mark, name="mark-entry"),
    path("entries/<int:entry_id>/pin/", desk_pages.pin, name="pin-entry"),
    path("phone-address/", display_pages.choose_address, name="phone-address"),
    *link_urls.urlpatterns,
]
