from django.urls import path

from tournaments.ratings.views import ratings

app_name = "ratings"
urlpatterns = [
    path("clubs/<slug:slug>/ratings/", ratings.leaderboard, name="leaderboard"),
    path("clubs/<slug:slug>/settings/ratings/", ratings.rating_settings, name="settings"),
]
