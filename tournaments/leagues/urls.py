from django.urls import include, path

from tournaments.leagues.views import outstanding, public, scheduling, seasons, series

season_patterns = [
    path("", public.season_detail, name="season"),
    path("outstanding/", outstanding.outstanding_list, name="outstanding"),
    path("settings/", seasons.season_settings, name="season-settings"),
    path("table-points/", seasons.season_scheme, name="season-scheme"),
    path("divisions/", seasons.edit_divisions, name="season-divisions"),
    path("fixtures/", seasons.fixture_list, name="season-fixtures"),
    path("take-back/", seasons.take_back, name="take-back-fixtures"),
    path("cup/", seasons.draw_cup, name="draw-cup"),
    path("close/", seasons.close_season, name="close-season"),
    path("promotion/", seasons.settle_promotion, name="settle-promotion"),
    path("delete/", seasons.delete_season, name="delete-season"),
]
app_name = "leagues"
urlpatterns = [
    path("clubs/<slug:slug>/leagues/", public.league_list, name="list"),
    path("clubs/<slug:slug>/seasons/new/", seasons.new_season, name="new-season"),
    path("clubs/<slug:slug>/calendars/new-links/", seasons.replace_feeds, name="replace-feeds"),
    path("seasons/<int:season_id>/", include(season_patterns)),
    path("divisions/<int:competition_id>/", public.division_detail, name="division"),
    path("divisions/<int:competition_id>/embed/", public.embed, name="embed"),
    path("calendars/<str:token>.ics", public.calendar_feed, name="calendar"),
    path("matches/<int:match_id>/time/", scheduling.arrange, name="arrange"),
    path("matches/<int:match_id>/time/<int:proposal_id>/", scheduling.accept_time, name="accept-time"),
    path("matches/<int:match_id>/no-show/", scheduling.claim_no_show, name="claim-no-show"),
    path("matches/<int:match_id>/postpone/", scheduling.postpone, name="postpone"),
    path("matches/<int:match_id>/chase/", outstanding.settle, name="settle"),
    path("late-deductions/<int:deduction_id>/remove/", outstanding.remove_deduction, name="remove-late-deduction"),
    path("clubs/<slug:slug>/series/new/", series.new_series, name="new-series"),
    path("series/<int:series_id>/", series.series_detail, name="series"),
    path("series/<int:series_id>/settings/", series.change_series, name="change-series"),
    path("series/<int:series_id>/delete/", series.remove_series, name="delete-series"),
]
