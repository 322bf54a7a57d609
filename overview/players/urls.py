from django.urls import path

from overview.players.views import manage, profile

app_name = "players"
urlpatterns = [
    path("players/<int:player_id>/", profile.player_profile, name="detail"),
    path("players/<int:player_id>/manage/", manage.manage_player, name="manage"),
    path("players/<int:player_id>/merge/", manage.merge_duplicate, name="merge"),
    path("players/<int:player_id>/data/", manage.download_data, name="data"),
    path("players/<int:player_id>/anonymise/", manage.anonymise, name="anonymise"),
]
