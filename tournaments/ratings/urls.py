from django.urls import path

from tournaments.ratings import pages

urlpatterns = [
    path("clubs/<slug:slug>/ratings/", pages.ratings, name="ratings"),
    path("players/<int:player_id>/", pages.player, name="player"),
]
