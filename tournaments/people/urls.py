from django.urls import path

from tournaments.people import manage_pages, pages

urlpatterns = [
    path("players/<int:player_id>/", pages.player, name="player"),
    path("players/<int:player_id>/manage/", manage_pages.manage_player, name="manage-player"),
    path("players/<int:player_id>/merge/", manage_pages.merge, name="merge-player"),
    path("players/<int:player_id>/data/", manage_pages.download, name="player-data"),
    path("players/<int:player_id>/anonymise/", manage_pages.anonymise, name="anonymise-player"),
]
