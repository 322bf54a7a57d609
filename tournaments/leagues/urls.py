from django.urls import include, path

from tournaments.leagues import match_pages, pages, series_pages, setup_pages

of_a_season = [
    path("", pages.season_detail, name="season"),
    path("settings/", setup_pages.season_settings, name="season-settings"),
    path("table-points/", setup_pages.season_scheme, name="season-scheme"),
    path("divisions/", setup_pages.edit_divisions, name="season-divisions"),
    path("fixtures/", setup_pages.fixture_list, name="season-fixtures"),
    path("take-back/", setup_pages.take_back, name="take-back-fixtures"),
    path("cup/", setup_pages.draw_cup, name="draw-cup"),
    path("close/", setup_pages.close_season, name="close-season"),
    path("promotion/", setup_pages.settle_promotion, name="settle-promotion"),
    path("delete/", setup_pages.delete_season, name="delete-season"),
]
urlpatterns = [
    path("clubs/<slug:slug>/leagues/", pages.league_list, name="leagues"),
    path("clubs/<slug:slug>/seasons/new/", setup_pages.new_season, name="new-season"),
    path("clubs/<slug:slug>/calendars/new-links/", setup_pages.replace_feeds, name="replace-feeds"),
    path("seasons/<int:season_id>/", include(of_a_season)),
    path("divisions/<int:competition_id>/", pages.division_detail, name="division"),
    path("divisions/<int:competition_id>/embed/", pages.embed, name="embed"),
    path("calendars/<str:token>.ics", pages.calendar_feed, name="calendar"),
    path("matches/<int:match_id>/time/", match_pages.arrange, name="arrange"),
    path("matches/<int:match_id>/time/<int:proposal_id>/", match_pages.accept_time, name="accept-time"),
    path("matches/<int:match_id>/no-show/", match_pages.claim_no_show, name="claim-no-show"),
    path("matches/<int:match_id>/postpone/", match_pages.postpone, name="postpone"),
    path("clubs/<slug:slug>/series/new/", series_pages.new_series, name="new-series"),
    path("series/<int:series_id>/", series_pages.series_detail, name="series"),
    path("series/<int:series_id>/settings/", series_pages.change_series, name="change-series"),
    path("series/<int:series_id>/delete/", series_pages.delete_series, name="delete-series"),
]
