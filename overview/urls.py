from django.urls import path

from overview.views import club, directory, hand_over, home, team

app_name = "overview"
urlpatterns = [
    path("", home.home, name="home"),
    path("my-matches/", home.my_matches, name="my-matches"),
    path("players/<int:player_id>/new-account/", hand_over.new_account, name="new-account"),
    path("clubs/", directory.club_directory, name="clubs"),
    path("clubs/<slug:slug>/", club.club_home, name="club"),
    path("clubs/<slug:slug>/competitions/", club.competition_list, name="competitions"),
    path("clubs/<slug:slug>/results/", club.result_list, name="results"),
    path("teams/<int:team_id>/", team.team_page, name="team"),
]
