from django.urls import path

from games import pages

urlpatterns = [
    path("play/", pages.new_table, name="new-table"),
    path("clubs/<slug:slug>/play/", pages.new_table, name="new-table"),
    path("tables/<slug:code>/", pages.table, name="table"),
    path("tables/<slug:code>/end/", pages.end_table, name="end-table"),
    path("tables/<slug:code>/games/<int:number>.json", pages.game_record, name="game-record"),
]
