from django.urls import include, path

from tournaments.hall import link_urls
from tournaments.hall.views import board, desk, printing, screen

of_a_competition = [
    path("hall/", desk.hall_settings, name="settings"),
    path("desk/", desk.desk_page, name="desk"),
    path("board/", board.board, name="board"),
    path("screen/", screen.screen, name="screen"),
    path("hall/mark-single/", desk.mark_single, name="mark-single"),
    path("hall/remove-single/", desk.remove_single, name="remove-single"),
    path("hall/partners/", desk.draw_partners, name="draw-partners"),
    path("hall/draw/", desk.close_desk, name="close-desk"),
    path("hall/hold/", board.hold, {"held": True}, name="hold"),
    path("hall/go-on/", board.hold, {"held": False}, name="resume"),
    path("hall/again/", board.same_again, name="repeat"),
    *(path(f"print/{name}/", printing.print_page, {"name": name}, f"print-{name}") for name in printing.LAYOUTS),
]
app_name = "hall"
urlpatterns = [
    path("competitions/<int:competition_id>/", include(of_a_competition)),
    path("entries/<int:entry_id>/mark/", desk.mark, name="mark-entry"),
    path("entries/<int:entry_id>/pin/", desk.pin, name="pin-entry"),
    path("phone-address/", printing.choose_address, name="phone-address"),
    *link_urls.urlpatterns,
]
