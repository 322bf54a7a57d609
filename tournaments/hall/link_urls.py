from django.urls import include, path

from tournaments.hall.views import private_links, scorepad

of_a_link = [
    path("", private_links.home, name="private-link"),
    path("check-in/<int:entry_id>/", private_links.check_in, name="link-check-in"),
    path("matches/<int:match_id>/", private_links.report, name="link-report"),
    path("matches/<int:match_id>/confirm/<int:entry_id>/", private_links.confirm, name="link-confirm"),
    path("matches/<int:match_id>/withdraw/", private_links.withdraw, name="link-withdraw"),
    path("matches/<int:match_id>/scorepad/", scorepad.link_page, name="link-scorepad"),
    path("matches/<int:match_id>/scorepad/taps/", scorepad.link_taps),
]
urlpatterns = [
    path("players/<int:player_id>/link/", private_links.hand_over, name="hand-over-link"),
    path("matches/<int:match_id>/slip/", private_links.slip, name="slip"),
    path("matches/<int:match_id>/scorepad/", scorepad.page, name="scorepad"),
    path("matches/<int:match_id>/scorepad/taps/", scorepad.taps),
    path("scorepad-worker.js", scorepad.service_worker, name="scorepad-worker"),
    path("me/<str:token>/", include(of_a_link)),
]
