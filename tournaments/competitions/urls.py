from django.urls import include, path

from tournaments.competitions.views import (
    detail,
    draw,
    entries,
    entry_requests,
    event_form,
    poster,
    settings,
    teams,
    ties,
)

_competition_patterns = [
    path("", detail.competition_detail, name="detail"),
    path("enter/", entry_requests.ask_to_enter, name="enter"),
    path("poster/", poster.poster, name="poster"),
    path("settings/", settings.change_competition, name="settings"),
    path("table-points/", settings.scheme, name="scheme"),
    path("delete/", settings.delete_competition, name="delete"),
    path("seeding/", settings.seeding, name="seeding"),
    path("groups/", draw.set_groups, name="groups"),
    path("entry/", entries.set_entry_open, name="set-entry-open"),
    path("draw/", draw.make_draft, name="make-draft"),
    path("draft/", draw.draft, name="draft"),
    path("publish/", draw.publish, name="publish"),
    path("fixtures/new/", draw.add_fixture, name="add-fixture"),
    path("end/", draw.end_stage, name="end-stage"),
    path("take-back/", draw.take_back, name="take-back-draw"),
    path("follow-results/", draw.follow_results, name="follow-results"),
    path("ties/", ties.settle_ties, name="settle-ties"),
]
app_name = "competitions"
urlpatterns = [
    path("house-rules/", event_form.house_rules, name="house-rules"),
    path("clubs/<slug:slug>/competitions/new/", event_form.new_competition, name="new"),
    path("clubs/<slug:slug>/competitions/forecast/", event_form.forecast, name="forecast"),
    path("competitions/<int:competition_id>/", include(_competition_patterns)),
    path("entries/<int:entry_id>/withdraw/", entries.withdraw, name="withdraw"),
    path("entries/<int:entry_id>/bring-in/", entries.bring_in, name="bring-in"),
    path("entries/<int:entry_id>/change/", entries.change_entry, name="change-entry"),
    path("entries/<int:entry_id>/deduct/", entries.deduct, name="deduct"),
    path("deductions/<int:deduction_id>/remove/", entries.restore_points, name="restore-points"),
    path("matches/<int:match_id>/remove/", draw.remove_fixture, name="remove-fixture"),
    path("matches/<int:match_id>/line-ups/<int:position>/", teams.line_ups, name="line-ups"),
    path("clubs/<slug:slug>/teams/", teams.team_list, name="teams"),
    path("clubs/<slug:slug>/teams/new/", teams.new_team, name="new-team"),
    path("teams/<int:team_id>/edit/", teams.change_team, name="team"),
    path("teams/<int:team_id>/remove/", teams.delete_team, name="delete-team"),
]
