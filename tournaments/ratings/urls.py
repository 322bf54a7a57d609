from django.urls import path

from tournaments.ratings.views import ratings

urlpatterns = [
    path("clubs/<slug:slug>/ratings/", ratings.leaderboard, name="ratings"),
    path("clubs/<slug:slug>/settings/ratings/", ratings.rating_settings, name="rating-settings"),
]
