"""Tests importing a sheet of results or members again, after the sheet or the club has changed."""

from datetime import UTC, date, datetime

import pytest

from overview.players import merge, privacy
from tests.support.cast import matches_of
from tournaments.clubs import founding
from tournaments.models import Club, Import, Player, Result, Submission
from tournaments.pairing.match_rules import MatchRule
from tournaments.people import details
from tournaments.results import friendlies
from tournaments.spreadsheets.exporting import export_tables
from tournaments.spreadsheets.exporting.file_formats import write_csv
from tournaments.spreadsheets.importing import import_jobs

SHEET = """date,side a,side b,score
2025-01-14,Ann,Bo,3-1
2025-01-14,Bo,Cy,2-0
2025-01-21,Cy,Ann,2-1
"""


def results_of(club):
    return [f"{result.played} {result}" for result in club.results.filter(status="stands")]


def names(club):
    return [player.name for player in club.players.all()]


def ratings(club):
    return sorted((player.name, rating.value) for player in club.players.all() for rating in player.ratings.all())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Ann,Bo,3-1", "Ann,Bo,1-3"),
        ("Ann,Bo,3-1", "Bo,Ann,3-2"),
        ("2025-01-14,Ann", "2025-01-15,Ann"),
        ("2025-01-21", "2025-01-07"),
        ("Bo,Cy,2-0", "Bo,Di,2-0"),
    ],
    ids=["score", "score and order", "first date", "last date", "name"],
)
def test_a_changed_row_changes_its_result_and_an_undo_puts_it_back(cast, old, new):
    cast.imported("results", SHEET)
    before = (results_of(cast.club), cast.ledger(), names(cast.club))
    ids, changed = set(Result.objects.values_list("pk", flat=True)), SHEET.replace(old, new)

    job = cast.imported("results", changed)
    assert (job.report["additions"][0], job.report["known"]) == ("1 changed result", 2)
    assert set(Result.objects.values_list("pk", flat=True)) == ids
    assert cast.upload("results", changed).report["additions"] == []

    afresh = founding.found_club(cast.owner, "Afresh")
    cast.imported("results", changed, club=afresh)
    assert (results_of(cast.club), ratings(cast.club)) == (results_of(afresh), ratings(afresh))
    cast.undo(Import.objects.get(club=afresh))
    cast.undo(job)
    assert (results_of(cast.club), cast.ledger(), names(cast.club)) == before


def test_the_preview_and_the_log_say_what_changes(cast):
    cast.imported("results", SHEET)
    changed = SHEET.replace("3-1", "1-3")
    assert cast.upload("results", changed).report["changes"] == [
        "Row 2 was “14 Jan 2025: Ann beat Bo, 3–1 in games”, and is now “14 Jan 2025: Bo beat Ann, 3–1 in games”."
    ]
    cast.imported("results", changed)
    logged = cast.club.audit_entries.get(action="result.corrected").in_words
    assert (logged.before, logged.after) == ("Ann v Bo, 3–1", "Ann v Bo, 1–3")


def test_two_games_in_a_day_stay_two(cast):
    two = SHEET + "2025-01-14,Ann,Bo,0-2\n"
    cast.imported("results", SHEET)
    assert cast.imported("results", two).report["additions"] == ["1 result"]
    assert cast.imported("results", two.replace("0-2", "1-2")).report["additions"] == ["1 changed result"]
    assert [result for result in results_of(cast.club) if "Ann v Bo" in result] == [
        "2025-01-14 Ann v Bo, 3–1",
        "2025-01-14 Ann v Bo, 1–2",
    ]


def test_a_change_can_be_called_another_result(cast):
    cast.imported("results", SHEET)
    key = f"change-{Result.objects.first().pk}"
    changed = SHEET.replace("3-1", "1-3")
    assert cast.upload("results", changed, answers={key: "keep"}).report["additions"] == []
    assert cast.imported("results", changed, answers={key: "both"}).report["additions"] == ["1 result"]


def test_a_like_result_in_another_file_is_never_taken_for_a_move(cast):
    cast.imported("results", SHEET)
    next_week = "date,side a,side b,score\n2025-01-28,Ann,Bo,3-1\n"
    assert cast.imported("results", next_week).report["additions"] == ["1 result"]
    # The first week has been dropped from the sheet, and one of its scores comes up again.
    rolling = "date,side a,side b,score\n2025-01-21,Cy,Ann,2-1\n2025-02-04,Bo,Cy,2-0\n"
    assert cast.imported("results", rolling).report["additions"] == ["1 result"]


def test_a_row_that_a_later_edition_added_can_move_too(cast):
    longer = SHEET + "2025-01-28,Bo,Ann,2-2\n"
    cast.imported("results", SHEET)
    cast.imported("results", longer)
    assert cast.imported("results", longer.replace("01-28", "01-29")).report["additions"] == ["1 changed result"]


def test_a_deleted_row_is_pointed_out_and_its_result_stays(cast):
    cast.imported("results", SHEET)
    report = cast.upload("results", SHEET.replace("2025-01-14,Bo,Cy,2-0\n", "")).report
    assert (report["additions"], report["notes"][0][:50]) == ([], "This file no longer has 1 result that an earlier o")


def test_corrected_points_are_a_change_but_a_correction_on_the_site_is_kept(cast):
    sheet = "date,side a,side b,score\n2025-01-14,Ann,Bo,121-87\n2025-01-14,Ann,Bo,121-90\n"
    cast.imported("results", sheet)
    sheet = sheet.replace("87", "97")
    assert cast.imported("results", sheet).report["additions"] == ["1 changed result"]
    friendlies.correct_friendly(cast.owner, Result.objects.last().pk, games=[0, 2])
    assert cast.upload("results", sheet).report["additions"] == []
    assert results_of(cast.club) == ["2025-01-14 Ann v Bo, 121–97", "2025-01-14 Ann v Bo, 0–2"]


def test_an_undo_leaves_a_result_that_was_corrected_again(cast):
    cast.imported("results", SHEET)
    job = cast.imported("results", SHEET.replace("3-1", "1-3"))
    friendlies.correct_friendly(cast.owner, Result.objects.first().pk, games=[2, 2])
    cast.undo(job)
    assert results_of(cast.club)[0] == "2025-01-14 Ann v Bo, 2–2"


def test_a_sheet_with_no_dates_that_has_grown_is_asked_about(cast):
    sheet = "white,black,result\nAnn,Bo,1-0\nCy,Ann,0-1\n"
    cast.imported("results", sheet, answers={"date": "2025-01-14"})
    grown, later = sheet + "Bo,Cy,1-0\n", {"date": "2025-01-21"}
    assert [question["key"] for question in cast.upload("results", grown, answers=later).report["questions"]] == [
        "date",
        "again",
    ]
    assert cast.imported("results", grown, answers=later | {"again": "same"}).report["additions"] == ["1 result"]


def test_a_blank_date_keeps_the_rows_own_time(cast):
    sheet = "date,time,side a,side b,score\n2025-01-14,19:00,Ann,Bo,3-1\n,20:30,Bo,Cy,2-0\n,,Cy,Ann,2-1\n"
    cast.imported("results", sheet, answers={"blank-dates": "above"})
    assert [f"{result.played:%d %H:%M}" for result in Result.objects.all()] == ["14 19:00", "14 20:30", "14 20:30"]


def test_a_date_alone_stays_that_date_in_another_time_zone(cast):
    Club.objects.update(time_zone="Asia/Tokyo")
    cast.club.refresh_from_db()
    cast.imported("results", SHEET + "2025-01-22 19:00,Ann,Bo,1-0\n")
    assert [result.played_on for result in Result.objects.all()] == [date(2025, 1, 14)] * 2 + [date(2025, 1, 21), None]
    assert Result.objects.first().played_at == datetime(2025, 1, 13, 15, tzinfo=UTC)
    Club.objects.update(time_zone="America/New_York")
    cast.club.refresh_from_db()
    assert write_csv(export_tables.results_table(cast.club)).splitlines()[1].startswith(b"2025-01-14,Ann,Bo")
    assert cast.upload("results", SHEET).report["additions"] == []


MEMBERS = """name,email,number,rating
Ann Lee,ann@example.org,1,1600
Anne Lee,anne@example.org,2,1400
Jo Best,,3,
Jo Best,,4,
"""


def test_merged_and_anonymous_players_do_not_come_back(cast):
    cast.imported("members", MEMBERS)
    ann, anne, jo, other_jo = cast.club.players.order_by("pk")
    merge.merge_players(cast.owner, ann, anne)
    merge.merge_players(cast.owner, jo, other_jo)
    for sheet in (MEMBERS, "name\nAnne Lee\nAnn Lee\n"):
        report = cast.upload("members", sheet).report
        assert (report["additions"], report["faults"], bool(report["passed_over"])) == ([], [], True)

    privacy.anonymise(cast.owner, ann)
    report = cast.upload("members", MEMBERS).report
    assert (report["additions"], report["passed_over"][0][:44]) == ([], "Row 2: this player has been made anonymous. ")
    cast.imported("results", "date,side a,side b,score\n2025-01-14,ann lee,Jo Best,3-1\n")
    assert results_of(cast.club) == [f"2025-01-14 Former player {ann.pk} v Jo Best, 3–1"]
    assert cast.club.players.count() == 2


def test_erasing_one_of_two_namesakes_leaves_the_other_in_the_list(cast):
    cast.imported("members", MEMBERS)
    privacy.anonymise(cast.owner, cast.club.players.get(number="3"))
    job = cast.imported("members", MEMBERS.replace(",,4,", ",jo@example.org,4,"))
    assert job.report["additions"] == ["1 change to a player’s details"]
    assert list(cast.club.players.filter(name="Jo Best").values_list("number", "email")) == [("4", "jo@example.org")]


def test_nothing_that_imports_hold_names_someone_who_is_made_anonymous(cast):
    (ann,) = cast.players(["Ann Lee"])
    cast.imported("members", "name,email\nANN LEE,ann@example.org\n")
    job = cast.upload("results", SHEET + "someday,ann  lee,Bo,1-0\n")
    import_jobs.confirm(cast.owner, job, skip_bad_rows=True)
    cast.tasks.run()
    sheet, key = SHEET.replace("Ann", "A. Lee"), {"Idempotency-Key": "1"}
    cast.api(cast.owner).client.post("/api/v1/clubs/red-lion/imports", sheet, "text/csv", headers=key)
    assert "A. Lee" in Submission.objects.get().body
    cast.api(cast.owner).ok("POST", "/clubs/red-lion/exports", {"what": "members"})
    privacy.anonymise(cast.owner, ann)
    kept = str(list(Import.objects.values("report", "changes", "answers", "upload__content"))).lower()
    kept += Submission.objects.get().body.lower()
    assert ("lee" in kept, "ann@" in kept, cast.club.exports.count(), Import.objects.count()) == (False, False, 0, 2)


def test_members_who_were_listed_since_stay_when_results_are_undone(cast):
    results = cast.imported("results", SHEET)
    members = cast.imported("members", "name,email\nAnn,ann@example.org\nBo,\n")
    cast.undo(results)
    assert list(cast.club.players.values_list("name", "email")) == [("Ann", "ann@example.org"), ("Bo", "")]
    cast.undo(members)
    assert not Player.including_staged.exists()


@pytest.mark.parametrize("kind", ["results", "fixtures"])
def test_undoing_members_and_then_their_games_leaves_nothing(cast, kind):
    members = cast.imported("members", "name\nAnn\nBo\nCy\nDi\n")
    event = cast.draft(format="own-fixtures", entry_kind="player") if kind == "fixtures" else None
    games = cast.imported(kind, "date,side a,side b,score\n2025-01-14,Ann,Bo,1-0\n", event)
    cast.undo(members)
    assert names(cast.club) == ["Ann", "Bo"]
    cast.undo(games)
    assert not Player.including_staged.exists()


def test_an_export_with_a_timed_match_drawn_nil_all_imports(cast):
    event = cast.started(cast.players("AB"), format="round-robin", match_rule=MatchRule("timed"))
    cast.enter(matches_of(event)[0], [0, 0])
    cast.friendly(*cast.club.players.all(), games=[2, 1])
    other = founding.found_club(cast.owner, "Copy")
    exported = write_csv(export_tables.results_table(cast.club))
    assert cast.upload("results", exported).report["faults"] == []
    cast.imported("results", exported, club=other)
    assert ratings(other) == ratings(cast.club)

    copy = cast.draft(format="own-fixtures", match_rule=MatchRule("timed"), entry_kind="player")
    cast.imported("fixtures", write_csv(export_tables.matches_table(event)), copy)
    assert [(match.state, match.games) for match in matches_of(copy)] == [("done", [0, 0])]


def test_a_renamed_player_is_brought_up_to_date_under_their_old_name(cast):
    (ann,) = cast.players(["Ann Lee"])
    details.change_player(cast.owner, ann, name="Ann Ross")
    job = cast.upload("members", "name,email\nAnn Lee,ann@example.org\n")
    assert job.report["changes"] == ["Row 2 changes Ann Ross’s e-mail from none to ann@example.org."]
