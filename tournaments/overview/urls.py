from django.urls import path

from tournaments.overview import pages

urlpatterns = [
    path("", pages.home, name="home"),
    path("my-matches/", pages.my_matches, name="my-matches"),
    path("clubs/<slug:slug>/", pages.club, name="club"),
    path("clubs/<slug:slug>/competitions/", pages.competitions, name="competitions"),
    path("clubs/<slug:slug>/results/", pages.results, name="results"),
]
