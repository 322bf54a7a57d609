from django.urls import path

from overview.players.views import manage, profile

urlpatterns = [
    path("players/<int:player_id>/", profile.player, name="player"),
    path("players/<int:player_id>/manage/", manage.manage_player, name="manage-player"),
    path("players/<int:player_id>/merge/", manage.merge, name="merge-player"),
    path("players/<int:player_id>/data/", manage.download, name="player-data"),
    path("players/<int:player_id>/anonymise/", manage.anonymise, name="anonymise-player"),
]
