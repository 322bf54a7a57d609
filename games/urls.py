from django.urls import path

from games.duplicate import views as duplicate
from games.views import challenges, lessons, lobby, replays, reviews, rules, seeks, shuffle, tables

app_name = "games"
urlpatterns = [
    path("lobby/", lobby.show_lobby, name="lobby"),
    path("play/", lobby.new_table, name="new-table"),
    path("play/now/", lobby.play_now, name="play-now"),
    path("play/find/", seeks.find_game, name="find-game"),
    path("play/waiting/", seeks.waiting, name="waiting"),
    path("players/<int:player_id>/challenge/", challenges.new_challenge, name="new-challenge"),
    path("challenges/<int:challenge_id>/", challenges.show_challenge, name="challenge"),
    path("clubs/<slug:slug>/play/", lobby.new_table, name="new-table"),
    path("tables/<slug:code>/", tables.show_table, name="table"),
    path("tables/<slug:code>/seats/<int:number>/", lobby.join, name="join-table"),
    path("tables/<slug:code>/rematch/", lobby.rematch, name="rematch"),
    path("tables/<slug:code>/flag/", tables.flag_table, name="flag-table"),
    path("tables/<slug:code>/referee/", tables.referee, name="referee"),
    path("tables/<slug:code>/rules/", rules.table_rules, name="table-rules"),
    path("tables/<slug:code>/games/<int:number>/", replays.replay, name="replay"),
    path("tables/<slug:code>/games/<int:number>/hands/<int:hand>.json", replays.hand_steps),
    path("tables/<slug:code>/games/<int:number>.json", replays.download_record, name="game-record"),
    path("tables/<slug:code>/games/<int:number>/review/", reviews.show_review, name="review"),
    path("tables/<slug:code>/games/<int:number>/review/progress/", reviews.review_progress, name="review-progress"),
    path("deals/<slug:deal_set>/", duplicate.show_set, name="deal-set"),
    path("deals/<slug:deal_set>/<int:number>/", duplicate.show_deal, name="deal"),
    path("entries/<int:entry_id>/stand-down/", duplicate.stand_down, name="stand-down"),
    path("results/<int:result_id>/replay/", replays.result_replay, name="result-replay"),
    path("learn/", lessons.learn, name="learn"),
    path("learn/again/", lessons.restart_hand, name="restart-hand"),
    path("learn/game/", lessons.first_game, name="first-game"),
    path("shuffle/", shuffle.explain_shuffle, name="shuffle"),
    path("rules/", rules.index, name="rules"),
    path("rules/<slug:name>/", rules.preset_rules, name="rules"),
    path("competitions/<int:competition_id>/rules/", rules.competition_rules, name="competition-rules"),
]
