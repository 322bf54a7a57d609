from django.urls import path

from games.views import lobby, replays, reviews, rules, tables

app_name = "games"
urlpatterns = [
    path("lobby/", lobby.the_lobby, name="lobby"),
    path("play/", lobby.new_table, name="new-table"),
    path("play/now/", lobby.play_now, name="play-now"),
    path("clubs/<slug:slug>/play/", lobby.new_table, name="new-table"),
    path("tables/<slug:code>/", tables.table, name="table"),
    path("tables/<slug:code>/seats/<int:number>/", lobby.join, name="join-table"),
    path("tables/<slug:code>/rematch/", lobby.rematch, name="rematch"),
    path("tables/<slug:code>/flag/", tables.flag, name="flag-table"),
    path("tables/<slug:code>/referee/", tables.referee, name="referee"),
    path("tables/<slug:code>/rules/", rules.of_table, name="table-rules"),
    path("tables/<slug:code>/games/<int:number>/", replays.replay, name="replay"),
    path("tables/<slug:code>/games/<int:number>/hands/<int:hand>.json", replays.hand),
    path("tables/<slug:code>/games/<int:number>.json", replays.record, name="game-record"),
    path("tables/<slug:code>/games/<int:number>/review/", reviews.review, name="review"),
    path("tables/<slug:code>/games/<int:number>/review/progress/", reviews.progress, name="review-progress"),
    path("results/<int:result_id>/replay/", replays.of_result, name="result-replay"),
    path("rules/", rules.index, name="rules"),
    path("rules/<slug:name>/", rules.of_preset, name="rules"),
    path("competitions/<int:competition_id>/rules/", rules.of_competition, name="competition-rules"),
]
