from django.urls import include, path

from tournaments.hall import link_pages, pad_pages

of_a_link = [
    path("", link_pages.home, name="private-link"),
    path("check-in/<int:entry_id>/", link_pages.check_in, name="link-check-in"),
    path("matches/<int:match_id>/", link_pages.report, name="link-report"),
    path("matches/<int:match_id>/confirm/<int:entry_id>/", link_pages.confirm, name="link-confirm"),
    path("matches/<int:match_id>/withdraw/", link_pages.withdraw, name="link-withdraw"),
    path("matches/<int:match_id>/scorepad/", pad_pages.link_page, name="link-scorepad"),
    path("matches/<int:match_id>/scorepad/taps/", pad_pages.link_taps),
]
urlpatterns = [
    path("players/<int:player_id>/link/", link_pages.hand_over, name="hand-over-link"),
    path("matches/<int:match_id>/slip/", link_pages.slip, name="slip"),
    path("matches/<int:match_id>/scorepad/", pad_pages.page, name="scorepad"),
    path("matches/<int:match_id>/scorepad/taps/", pad_pages.taps),
    path("scorepad-worker.js", pad_pages.service_worker, name="scorepad-worker"),
    path("me/<str:token>/", include(of_a_link)),
]
