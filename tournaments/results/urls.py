from django.urls import path

from tournaments.results import friendly_pages, pages

urlpatterns = [
    path("matches/<int:match_id>/", pages.match_detail, name="match"),
    path("matches/<int:match_id>/clear/", pages.clear_result, name="clear-result"),
    path("matches/<int:match_id>/move/", pages.move_match, name="move-match"),
    path("matches/<int:match_id>/redraw/", pages.redraw, name="redraw"),
    path("matches/<int:match_id>/games/", pages.match_card, name="game-by-game"),
    path("matches/<int:match_id>/confirm/<int:entry_id>/", pages.confirm_report, name="confirm"),
    path("matches/<int:match_id>/withdraw/<int:entry_id>/", pages.withdraw_report, name="withdraw-report"),
    path("clubs/<slug:slug>/results/new/", friendly_pages.new_friendly, name="new-friendly"),
    path("results/<int:result_id>/", friendly_pages.result_detail, name="result"),
    path("results/<int:result_id>/answer/", friendly_pages.answer_friendly, name="answer-friendly"),
    path("results/<int:result_id>/clear/", pages.clear_friendly, name="clear-voided"),
]
