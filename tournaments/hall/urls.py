from django.urls import include, path

from tournaments.hall.views import board, desk, printing, private_links, room, scorepad, screen, table_cards

competition_patterns = [
    path("hall/", room.hall_settings, name="settings"),
    path("hall/share/", room.share, name="share"),
    path("hall/stop-sharing/", room.stop_sharing, name="stop-sharing"),
    path("desk/", desk.desk_page, name="desk"),
    path("board/", board.board, name="board"),
    path("screen/", screen.screen, name="screen"),
    path("hall/mark-single/", desk.mark_single, name="mark-single"),
    path("hall/remove-single/", desk.remove_single, name="remove-single"),
    path("hall/partners/", desk.draw_partners, name="draw-partners"),
    path("hall/draw/", desk.close_desk, name="close-desk"),
    path("hall/hold/", board.hold, {"held": True}, name="hold"),
    path("hall/go-on/", board.hold, {"held": False}, name="resume"),
    path("hall/call-time/", board.call_time, name="call-time"),
    path("hall/play-on/", board.play_on, name="play-on"),
    path("hall/again/", board.repeat_event, name="repeat"),
    *(path(f"print/{name}/", printing.print_page, {"name": name}, f"print-{name}") for name in printing.LAYOUTS),
]
link_patterns = [
    path("", private_links.home, name="private-link"),
    path("check-in/<int:entry_id>/", private_links.check_in, name="link-check-in"),
    path("matches/<int:match_id>/", private_links.report, name="link-report"),
    path("matches/<int:match_id>/confirm/<int:entry_id>/", private_links.confirm, name="link-confirm"),
    path("matches/<int:match_id>/withdraw/", private_links.withdraw, name="link-withdraw"),
    path("matches/<int:match_id>/scorepad/", scorepad.link_page, name="link-scorepad"),
    path("matches/<int:match_id>/scorepad/taps/", scorepad.link_taps),
    path("matches/<int:match_id>/tables/", table_cards.link_tables, name="link-tables"),
    path("matches/<int:match_id>/tables/<int:number>/scorepad/", table_cards.link_page, name="link-table-card"),
    path("matches/<int:match_id>/tables/<int:number>/scorepad/taps/", table_cards.link_taps),
    path("matches/<int:match_id>/cards/<int:line_id>/", table_cards.link_correct_line),
    path("matches/<int:match_id>/cards/submit/", table_cards.link_submit, name="link-submit-cards"),
]
app_name = "hall"
urlpatterns = [
    path("competitions/<int:competition_id>/", include(competition_patterns)),
    path("entries/<int:entry_id>/mark/", desk.mark, name="mark-entry"),
    path("entries/<int:entry_id>/pin/", desk.pin, name="pin-entry"),
    path("phone-address/", printing.choose_address, name="phone-address"),
    path("players/<int:player_id>/link/", private_links.hand_over, name="hand-over-link"),
    path("matches/<int:match_id>/hall-table/", room.place_match, name="place-match"),
    path("matches/<int:match_id>/slip/", private_links.slip, name="slip"),
    path("matches/<int:match_id>/scorepad/", scorepad.page, name="scorepad"),
    path("matches/<int:match_id>/scorepad/taps/", scorepad.taps),
    path("matches/<int:match_id>/tables/<int:number>/slip/", table_cards.slip, name="table-slip"),
    path("matches/<int:match_id>/tables/<int:number>/scorepad/", table_cards.page, name="table-card"),
    path("matches/<int:match_id>/tables/<int:number>/scorepad/taps/", table_cards.taps),
    path("scorepad-worker.js", scorepad.service_worker, name="scorepad-worker"),
    path("me/<str:token>/", include(link_patterns)),
]
