from django.urls import path

from overview.views import club, home, team

app_name = "overview"
urlpatterns = [
    path("", home.home, name="home"),
    path("my-matches/", home.my_matches, name="my-matches"),
    path("clubs/<slug:slug>/", club.club_home, name="club"),
    path("clubs/<slug:slug>/competitions/", club.competition_list, name="competitions"),
    path("clubs/<slug:slug>/results/", club.result_list, name="results"),
    path("teams/<int:team_id>/", team.team_page, name="team"),
]
