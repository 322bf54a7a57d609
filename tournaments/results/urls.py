from django.urls import path

from tournaments.results.views import friendlies, matches, table_cards

app_name = "results"
urlpatterns = [
    path("matches/<int:match_id>/", matches.match_detail, name="match"),
    path("matches/<int:match_id>/clear/", matches.clear_result, name="clear-result"),
    path("matches/<int:match_id>/move/", matches.move_match, name="move-match"),
    path("matches/<int:match_id>/redraw/", matches.redraw, name="redraw"),
    path("matches/<int:match_id>/games/", matches.match_card, name="match-card"),
    path("matches/<int:match_id>/cards/", table_cards.type_totals, name="table-totals"),
    path("matches/<int:match_id>/cards/<int:line_id>/", table_cards.correct_line, name="correct-line"),
    path("matches/<int:match_id>/cards/submit/", table_cards.submit_cards, name="submit-cards"),
    path("matches/<int:match_id>/cards/held/", table_cards.answer_held, name="answer-held"),
    path("matches/<int:match_id>/cards/rate/", table_cards.rate_stopped, name="rate-stopped"),
    path("matches/<int:match_id>/confirm/<int:entry_id>/", matches.confirm_report, name="confirm-report"),
    path("matches/<int:match_id>/withdraw/<int:entry_id>/", matches.withdraw_report, name="withdraw-report"),
    path("clubs/<slug:slug>/results/new/", friendlies.new_friendly, name="new-friendly"),
    path("results/<int:result_id>/", friendlies.result_detail, name="result"),
    path("results/<int:result_id>/answer/", friendlies.answer_friendly, name="answer-friendly"),
    path("results/<int:result_id>/clear/", friendlies.clear_friendly, name="clear-friendly"),
]
