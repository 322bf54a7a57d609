from django.urls import path

from overview.views import club

urlpatterns = [
    path("", club.home, name="home"),
    path("my-matches/", club.my_matches, name="my-matches"),
    path("clubs/<slug:slug>/", club.club, name="club"),
    path("clubs/<slug:slug>/competitions/", club.competitions, name="competitions"),
    path("clubs/<slug:slug>/results/", club.results, name="results"),
]
