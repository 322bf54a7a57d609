"""Tests what a preview shows, which answers it remembers, and how bad rows are left out."""

import sqlite3

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError

from core import service_errors
from tests.tournaments.spreadsheets.import_pages import ImportPages
from tournaments.models import Import, Player, Result
from tournaments.spreadsheets.importing import staging

BAD = """Date,Home,Away,Score
2025-01-14,Ann Lee,Bo King,3-1
2025-02-30,Cy Diaz,Di Ross,2-1
2025-01-21,Ed Fox,ed fox,2-1
"""
ODD = "When,Them,Us,HT,FT\n1/2/2025,Ann Lee,Bo King,1-0,3-1\n"


@pytest.fixture
def command(cast, tmp_path, capsys):
    def run(content, *options):
        (file := tmp_path / "results.csv").write_text(content)
        call_command("import", "results", str(file), "--club", "red-lion", *map(str, options))
        return capsys.readouterr().out

    return run


def test_rows_are_read_back_in_sentences_beside_the_columns(cast):
    text = ImportPages(cast).upload("results", "Date,Home,Away,Score,Table\n2025-01-14,Bo King,Ann Lee,87-121,4").text
    assert "14 Jan 2025: Ann Lee beat Bo King, 121–87, one game" in text
    assert "Column E (Table): it is not used." in text
    assert "D: Score</label><small>87-121</small>" in text


def test_bad_rows_are_left_out_only_by_choice_and_can_be_mended(cast):
    pages = ImportPages(cast).upload("results", BAD)
    assert "Import the rest" in pages.text
    pages.browser.post(pages.address, pages.fields() | {"confirm": ""})
    cast.tasks.run()
    assert not Result.objects.exists()

    job = pages.confirm("skip-bad-rows")
    assert [player.name for player in Player.including_staged.all()] == ["Ann Lee", "Bo King"]
    assert "2 rows with faults were left out." in pages.text
    rows = pages.browser.get(f"/imports/{job.pk}/bad-rows.csv").content.decode("utf-8-sig")
    assert rows.splitlines()[:2] == [
        "Date,Home,Away,Score,fault",
        '2025-02-30,Cy Diaz,Di Ross,2-1,"Row 3, column A (Date): there is no such date as “2025-02-30”."',
    ]
    mended = rows.replace("2025-02-30,", "2025-02-03,").replace(",ed fox,", ",Flo Best,")
    assert ImportPages(cast).upload("results", mended).confirm().report["additions"] == ["2 results", "4 new players"]


def test_the_command_saves_nothing_of_a_bad_file_unless_told_to(command, tmp_path):
    with pytest.raises(CommandError, match="without 2 bad rows, add --skip-bad-rows"):
        command(BAD, "--bad-rows", tmp_path / "bad.csv")
    assert (Result.objects.count(), len((tmp_path / "bad.csv").read_text().splitlines())) == (0, 3)
    printed = command(BAD, "--skip-bad-rows")
    assert (printed.splitlines()[0], "Left out:\n  Row 3, column A" in printed) == (
        "Imported 1 result, 2 new players.",
        True,
    )
    with pytest.raises(CommandError, match="no column was found"):
        command("Date,Home\n2025-01-14,Ann", "--skip-bad-rows")


@pytest.mark.parametrize(
    ("answer", "refusal"),
    [("colum-0=date", "No question has the key"), ("shape=round", "not an answer for shape"), ("figures=pts", "count")],
)
def test_a_misspelt_answer_is_refused(command, answer, refusal):
    with pytest.raises(CommandError, match=refusal):
        command("Date,Home,Away,Score\n2025-01-14,Ann,Bo,121-87", "--answer", answer)


def test_answers_are_remembered_for_the_same_headings_until_the_import_is_undone(cast, command):
    pages = ImportPages(cast).upload("results", ODD)
    assert [question.key for question in pages.report.unanswered] == ["column-3", "dates"]
    job = pages.answer({"column-3": "none", "dates": "mdy", "column-1": "side_a", "column-2": "side_b"}).confirm()
    assert f"{Result.objects.get().played} {Result.objects.get()}" == "2025-01-02 Ann Lee v Bo King, 3–1"

    later = ODD.replace("1/2/", "3/4/")
    assert ImportPages(cast).upload("results", later).report.read_back == [
        "4 Mar 2025: Ann Lee beat Bo King, 3–1 in games"
    ]
    assert ImportPages(cast).upload("results", ODD.replace("1/2/", "23/4/")).report.read_back[0].startswith("23 Apr")
    assert ImportPages(cast).upload("results", later.replace("HT", "Half")).report.unanswered
    with pytest.raises(CommandError, match="--dates dmy"):
        command(later)
    assert command(later, "--dates", "mdy", "--dry-run").startswith("Would import 1 result.")
    cast.undo(job)
    assert ImportPages(cast).upload("results", later).report.unanswered


def test_a_field_given_to_another_column_leaves_the_first(cast):
    pages = ImportPages(cast).upload("results", ODD.replace("1/2/", "14/2/")).answer({"column-3": "score"})
    pages.answer({"column-4": "score"}).answer({"column-3": "none"})
    assert pages.report.read_back == ["14 Feb 2025: Bo King beat Ann Lee, 3–1 in games"]


def test_a_preview_that_someone_else_has_changed_is_not_confirmed(cast):
    first = ImportPages(cast).upload("results", "Date,Home,Away,Score\n2025-01-14,Ann,Bo,121-87")
    stale = first.fields() | {"confirm": ""}
    first.answer({"column-3": "points"})
    page = first.browser.post(first.address, stale)
    assert ("changed while you had the page open" in page.content.decode(), Import.objects.get().state) == (
        True,
        "preview",
    )


def test_what_is_saved_is_what_was_previewed(cast):
    pages = ImportPages(cast).upload("results", BAD.partition("2025-02")[0])
    cast.imported("results", "Date,Home,Away,Score\n2025-01-14,Ann Lee,Bo King,0-2")
    pages.browser.post(pages.address, pages.fields() | {"confirm": ""})
    cast.tasks.run()
    assert "The club has changed since the last preview" in pages.browser.get(pages.address).content.decode()
    assert Result.objects.get().games == [0, 2]


def test_a_full_disk_is_not_taken_for_a_fault_of_the_file(command, monkeypatch):
    def fill_the_disk(*arguments):
        cause = sqlite3.OperationalError("database or disk is full")
        cause.sqlite_errorname = "SQLITE_FULL"
        raise OperationalError from cause

    with monkeypatch.context() as full:
        full.setattr(staging, "write_results", fill_the_disk)
        with pytest.raises(OperationalError) as raised:
            command(BAD, "--skip-bad-rows")
    assert (service_errors.failed_service(raised.value), Player.objects.count()) == (service_errors.DISK, 0)
    assert command(BAD, "--skip-bad-rows").startswith("Imported 1 result, 2 new players.")
    assert (Player.including_staged.count(), Import.objects.count()) == (2, 1)


@pytest.mark.parametrize(
    ("content", "players"),
    [
        ("Surname,Name\nLee,Ann\nKing,Bo", ["Ann Lee", "Bo King"]),
        ("Name,First name\nLee,Ann", ["Ann Lee"]),
        ("Name,Surname\nAnn Lee,Lee", ["Ann Lee"]),
        ("Name,Surname\nMary Ann,Lee", ["Mary Ann Lee"]),
        ("Full name,First name,Last name\nAnn M Lee,Ann,Lee", ["Ann M Lee"]),
        ("Member,Name,Paid\n12,Ann Lee,yes\n13,Bo King,no", ["Ann Lee", "Bo King"]),
        ("Ann Lee,ann@example.org\nBo King,bo@example.org", ["Ann Lee", "Bo King"]),
        ("Name\nMen:\nBo King\nDivision 2\nAL FOX\nAnn Lee\n3 members", ["AL FOX", "Ann Lee", "Bo King"]),
        ("Name,Notes\nLADIES,see list\nAnn Lee,\nTotal: 1,checked", ["Ann Lee"]),
        ("NAME,TEAM\nANN,Red Lion\nBOBBY,", ["ANN", "BOBBY"]),
    ],
)
def test_member_lists(cast, content, players):
    cast.imported("members", content)
    assert [player.name for player in cast.club.players.all()] == players


def test_a_member_lists_columns_are_judged_by_their_cells(cast):
    report = cast.upload("members", "Name,Number,Contact,Grade\nAnn Lee,07700 900123,ann@example.org,2").report
    assert [column["field"] for column in report["columns"]] == ["name", "phone", "email", ""]
    assert cast.upload("members", "Name,Family\nAnn,Lee").report["questions"][0]["key"] == "column-1"
    assert cast.upload("members", "Name,First name,Surname\nAnn Lee,Bo,King").report["faults"] == [
        "Row 2, column C (Surname): “King” is not part of “Ann Lee”, in column A (Name)."
    ]
