from django.urls import include, path

from tournaments.competitions import draw_pages, entry_pages, pages, setup_pages, team_pages, tie_pages

of_a_competition = [
    path("", pages.competition_detail, name="competition"),
    path("settings/", setup_pages.change_competition, name="change-competition"),
    path("table-points/", setup_pages.scheme, name="scheme"),
    path("delete/", setup_pages.delete_competition, name="delete-competition"),
    path("seeding/", setup_pages.seeding, name="seeding"),
    path("entry/", entry_pages.set_entry_open, name="set-entry-open"),
    path("draw/", draw_pages.make_draft, name="make-draft"),
    path("draft/", draw_pages.draft, name="draft"),
    path("publish/", draw_pages.publish, name="publish"),
    path("fixtures/new/", draw_pages.add_fixture, name="add-fixture"),
    path("end/", draw_pages.end_stage, name="end-stage"),
    path("take-back/", draw_pages.take_back, name="take-back-draw"),
    path("follow-results/", draw_pages.follow_results, name="follow-results"),
    path("ties/", tie_pages.settle_ties, name="settle-ties"),
]
urlpatterns = [
    path("house-rules/", setup_pages.house_rules, name="house-rules"),
    path("clubs/<slug:slug>/competitions/new/", setup_pages.new_competition, name="new-competition"),
    path("competitions/<int:competition_id>/", include(of_a_competition)),
    path("entries/<int:entry_id>/withdraw/", entry_pages.withdraw, name="withdraw"),
    path("entries/<int:entry_id>/bring-in/", entry_pages.bring_in, name="bring-in"),
    path("entries/<int:entry_id>/change/", entry_pages.change_entry, name="change-entry"),
    path("entries/<int:entry_id>/deduct/", entry_pages.deduct, name="deduct"),
    path("deductions/<int:deduction_id>/remove/", entry_pages.restore_points, name="restore-points"),
    path("matches/<int:match_id>/remove/", draw_pages.remove_fixture, name="remove-fixture"),
    path("matches/<int:match_id>/line-ups/<int:position>/", team_pages.line_ups, name="line-ups"),
    path("clubs/<slug:slug>/teams/", team_pages.team_list, name="teams"),
    path("clubs/<slug:slug>/teams/new/", team_pages.new_team, name="new-team"),
    path("teams/<int:team_id>/", team_pages.change_team, name="team"),
    path("teams/<int:team_id>/remove/", team_pages.delete_team, name="delete-team"),
]
