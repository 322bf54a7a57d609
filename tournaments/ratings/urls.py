from django.urls import path

from tournaments.ratings import pages

urlpatterns = [
    path("clubs/<slug:slug>/ratings/", pages.leaderboard, name="ratings"),
    path("clubs/<slug:slug>/settings/ratings/", pages.rating_settings, name="rating-settings"),
]
