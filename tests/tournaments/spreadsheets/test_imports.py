"""Tests saving and undoing imports of members and results, including failures and round trips through an export."""

import io
import itertools
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone
from openpyxl import load_workbook

from core.errors import Conflict
from overview.players import merge
from tests.support.concurrency import run_concurrently
from tournaments.clubs import founding
from tournaments.clubs.job_leases import LEASE_TIMEOUT
from tournaments.models import Club, Import, Player, Rating, Result, Upload
from tournaments.people import details
from tournaments.results import friendlies
from tournaments.spreadsheets.exporting import export_tables
from tournaments.spreadsheets.exporting.file_formats import write_csv, write_xlsx
from tournaments.spreadsheets.importing import import_jobs, line_ups, runner, staging

HEADINGS = "date,side a,side b,games a,games b\n"
TWO_RESULTS = HEADINGS + "2024-01-16,B,C,1,0\n2024-01-09,A,B,1,0\n"


def names(club):
    return [player.name for player in club.players.all()]


def results_of(club):
    return [str(result) for result in club.results.filter(status="stands")]


def test_the_commands(cast, tmp_path, capsysbinary):
    Club.objects.update(k_factor=32)
    file = tmp_path / "results.csv"

    def run(content, *arguments):
        file.write_text(content)
        call_command("import", "results", str(file), "--club", "red-lion", *arguments)
        return capsysbinary.readouterr().out.decode().splitlines()[0]

    ambiguous = HEADINGS + "01/02/2024,B,C,1,0\n02/01/2024,A,B,1,0\n"
    with pytest.raises(CommandError, match=r"Row 2, column A \(date\): which comes first(.|\n)*--dates dmy"):
        run(ambiguous)
    with pytest.raises(CommandError, match=r"Row 4, column C \(side b\): A is named twice"):
        run(TWO_RESULTS + "2024-01-01,A, a ,1,0")
    assert run(ambiguous, "--dates", "dmy", "--dry-run") == "Would import 2 results, 3 new players."
    assert (Player.including_staged.count(), Result.objects.count(), Import.objects.count()) == (0, 0, 0)

    assert run(ambiguous, "--dates", "dmy") == "Imported 2 results, 3 new players."
    assert cast.ratings() == {"A": 1516.00, "B": 1500.74, "C": 1483.26}
    assert (run(ambiguous, "--dates", "dmy"), Import.objects.count()) == ("There is nothing new to import.", 1)
    call_command("export", "ratings", "--club", "red-lion")
    assert capsysbinary.readouterr().out.startswith(b"\xef\xbb\xbfpool,place,name,rating,uncertainty,games,provisional")


def test_rows_that_the_club_has_are_left_out_and_identical_rows_are_not(cast):
    a, b = cast.players(["Ann Lee", "Bo King"])
    cast.friendly(b, a, games=[1, 3], played_at=datetime(2024, 1, 9, 20, tzinfo=UTC))
    row = "2024-01-09, ann  lee ,BO KING,3,1\n"
    assert cast.imported("results", HEADINGS + row * 3).report == {"additions": ["2 results"], "known": 1}
    assert cast.imported("results", HEADINGS + row * 4).report == {"additions": ["1 result"], "known": 3}
    first, second, *_ = cast.club.results.exclude(imported_by=None)
    friendlies.correct_friendly(cast.owner, first.pk, games=[0, 1])
    friendlies.clear_friendly(cast.owner, second.pk)
    details.change_player(cast.owner, a, name="Ann Smith")
    assert cast.upload("results", HEADINGS + row * 4).report["additions"] == []
    assert cast.imported("results", HEADINGS + row * 5).report["additions"] == ["1 result"]
    assert names(cast.club) == ["Ann Smith", "Bo King"]


def test_namesakes_are_asked_about_and_near_duplicates_pointed_out(cast):
    _, second, _ = cast.players(["John Smith", "John Smith", "Ann Lee"])
    rows = HEADINGS + "2024-01-09,John Smith,Anne Lee,3,1\n2024-01-10,John Smith [1],Ann Lee,2,0\n"
    job = cast.upload("results", rows)
    assert [(question["key"], question["answer"]) for question in job.report["questions"]] == [
        ("who-johnsmith", ""),
        ("like-annelee", "new"),
    ]
    import_jobs.confirm(cast.owner, job)
    cast.tasks.run()
    assert results_of(cast.club) == []
    cast.imported("results", rows, answers={"who-johnsmith": str(second.pk), "like-annelee": "same"})
    assert (len(names(cast.club)), Rating.objects.get(player=second).games) == (3, 4)


@pytest.mark.parametrize(
    ("content", "answers", "result"),
    [
        ("Date,Winner,Loser\n2024-01-09,A,B", None, "A v B, 1–0"),
        ("date,home,away,home points,away points\n2024-01-09,A and B,C/D,9,14", None, "A & B v C & D, 9–14"),
        ("date,side a,side b,score\n2024-01-09,A,B,1-0\n,C,D,2-0", {"blank-dates": "above"}, "C v D, 2–0"),
        (
            "A,B,C,D,2-1,2024-01-09",
            {"headed": "no"}
            | {
                f"column-{at}": name
                for at, name in enumerate(("side_a", "partner_a", "side_b", "partner_b", "score", "date"))
            },
            "A & B v C & D, 2–1",
        ),
    ],
    ids=["winners", "points", "ditto", "mapped by hand"],
)
def test_other_layouts(cast, content, answers, result):
    cast.imported("results", content, answers=answers)
    assert results_of(cast.club)[-1] == result


def test_members_are_added_brought_up_to_date_and_put_back(cast):
    ann, bo = cast.players(["Ann Lee", "Bo King"])
    cast.friendly(ann, bo)
    before = cast.ledger()
    rows = (
        'First name,Surname,E-mail,Elo,No.\nann,lee,ann@example.org,"1,600",007\nCy,Dean,,,8\nCy,Dean,,,9\nBo,King,,,\n'
    )
    job = cast.imported("members", rows)
    assert job.report == {"additions": ["2 new players", "1 change to a player’s details"], "known": 1}
    assert cast.ratings()["Ann Lee"] == 1612.6
    assert cast.upload("members", rows.replace("007", "7")).report["additions"] == []
    assert cast.upload("members", "name,number,email,rating\nDi,8,,\nEd,,ed@,\nFay,,,9000\n,,a@example.org,").report[
        "faults"
    ] == [
        "Row 3, column C (email): “ed@” is not an e-mail address.",
        "Row 4, column D (rating): Give a rating from 0 to 4000.",
        "Row 5, column A (name): the name is missing.",
        "Row 2, column B (number): this is the number of Cy Dean. To rename a player, use their page.",
    ]

    details.change_player(cast.owner, ann, email="new@example.org")
    cast.draft([cast.club.players.get(number="9")])
    cast.undo(job)
    assert list(cast.club.players.values_list("name", "email", "number")) == [
        ("Ann Lee", "new@example.org", ""),
        ("Bo King", "", ""),
        ("Cy Dean", "", "9"),
    ]
    assert cast.ledger() == before


def test_an_undo_leaves_the_club_as_it_was_and_the_file_can_come_in_again(cast):
    cast.friendly(*cast.players("AB"))
    before, job = cast.ledger(), cast.imported("results", TWO_RESULTS)
    cast.undo(job)
    assert (cast.ledger(), names(cast.club), Result.objects.count()) == (before, ["A", "B"], 1)
    with pytest.raises(Conflict, match="only once"):
        cast.undo(job)
    assert cast.imported("results", TWO_RESULTS).report["additions"] == ["2 results", "1 new player"]


def test_nothing_shows_until_the_switch_and_a_dead_worker_is_taken_over(cast, monkeypatch):
    a, b = cast.players("AB")
    job = cast.upload("results", TWO_RESULTS)
    import_jobs.confirm(cast.owner, job)
    with monkeypatch.context() as dying:
        dying.setattr(runner, "lock_and_process_results", lambda club: exit())
        dying.setattr(runner.Lease, "give_up", lambda turn: None)
        with pytest.raises(SystemExit):
            cast.tasks.run()
    cast.tasks.sweep()
    assert (Result.objects.count(), Player.including_staged.count()) == (2, 3)
    assert (results_of(cast.club), names(cast.club), cast.ratings()) == ([], ["A", "B"], {})
    with pytest.raises(Conflict, match="being saved"):
        merge.merge_players(cast.owner, a, b)

    Import.objects.update(heard_at=timezone.now() - LEASE_TIMEOUT)
    cast.tasks.sweep()
    assert (results_of(cast.club), Result.objects.count(), Player.including_staged.count()) == (
        ["A v B, 1–0", "B v C, 1–0"],
        2,
        3,
    )
    assert not Upload.objects.exists()


def test_a_failure_saves_nothing_and_a_repeated_task_saves_once(cast, monkeypatch):
    job = cast.upload("results", TWO_RESULTS)
    import_jobs.confirm(cast.owner, job)
    with monkeypatch.context() as failing:
        failing.setattr(staging, "write_results", lambda *arguments: 1 / 0)
        cast.tasks.run()
    job.refresh_from_db()
    assert (job.state, Player.including_staged.count()) == ("preview", 0)
    assert "nothing was saved" in job.report["faults"][0]
    import_jobs.confirm(cast.owner, job)
    assert run_concurrently(*[lambda: runner.resume_import(job.pk)] * 3) == [None] * 3
    assert (Result.objects.count(), len(cast.ratings())) == (2, 3)


@pytest.mark.parametrize("failing_batch", [1, 2])
def test_nothing_is_saved_if_any_batch_of_line_ups_fails(cast, monkeypatch, failing_batch):
    monkeypatch.setattr(staging, "_WRITE_BATCH", 1)
    job, insert_rows, batches = cast.upload("results", TWO_RESULTS), line_ups.insert_rows, itertools.count(1)

    def insert_with_an_unknown_player(model, fields, rows, **options):
        unknown = [(rows[0][0], 999_999)] * (next(batches) == failing_batch)
        insert_rows(model, fields, rows + unknown, **options)

    monkeypatch.setattr(line_ups, "insert_rows", insert_with_an_unknown_player)
    import_jobs.confirm(cast.owner, job)
    cast.tasks.run()
    job.refresh_from_db()
    assert (job.state, Result.objects.count(), Player.including_staged.count()) == ("preview", 0, 0)
    import_jobs.confirm(cast.owner, job)
    cast.tasks.run()
    assert results_of(cast.club) == ["A v B, 1–0", "B v C, 1–0"]


def test_a_preview_that_nobody_confirms_is_dropped(cast):
    old, new = (cast.upload("members", "name\nA") for _ in range(2))
    Import.objects.filter(pk=old.pk).update(heard_at=timezone.now() - timedelta(hours=25))
    cast.tasks.sweep()
    assert [upload.of for upload in Upload.objects.all()] == [new]


@pytest.mark.parametrize("write", [write_csv, write_xlsx])
def test_exports_import_again_without_loss_and_run_no_formula(cast, write):
    other = founding.found_club(cast.owner, "Copy")
    Club.objects.update(time_zone="Europe/London")
    odd = ["=1+1", "'=x", "@Zoë", "Tom & Jerry", "John Smith", "John Smith", 'Lee, "Ann"', "-Bo"]
    a, b, c, d, e, f, g, h = cast.players(odd, rating=1612.345)
    details.change_player(cast.owner, c, email="zoe@example.org", number="007")
    (bot,) = cast.players(["Robo"], bot="easy")
    # The clocks go back between these two, so the later one is at an earlier time of day.
    cast.friendly(a, f, games=[2, 1], played_at=datetime(2024, 10, 27, 0, 40, tzinfo=UTC))
    cast.friendly(f, d, played_at=datetime(2024, 10, 27, 1, 10, tzinfo=UTC))
    cast.friendly([d, e], [g, h], games=[2, 2], played_at=datetime(2024, 6, 1, 23, tzinfo=UTC))
    cast.friendly(b, c, bot, games=[1, 0, 2])
    cast.enter(cast.started([a, b], rated=False).stages.get().matches.get(), [1, 0], points=[11, 4], hang_jacks=[1, 0])
    for club in (cast.club, other):
        club.refresh_from_db()

    for kind in ("members", "results"):
        content = write(export_tables.CLUB_TABLES[kind](cast.club))
        again = cast.upload(kind, content).report
        assert (again["additions"], again["faults"]) == ([], [])
        cast.imported(kind, content, club=other)
        if write is write_xlsx:
            assert "f" not in {cell.data_type for row in load_workbook(io.BytesIO(content)).active for cell in row}
        else:
            assert b"'@Zo" in content
            assert not any(start + sign in content for start in (b",", b"\n") for sign in (b"=", b"@", b"-"))
    assert names(other) == names(cast.club)
    for table in (export_tables.members_table, export_tables.ratings_table, export_tables.results_table):
        copy, original = (
            sorted(write_csv(table(club)).replace(b",Cup", b",").splitlines()) for club in (other, cast.club)
        )
        assert copy == original


def test_a_row_is_at_fault_if_a_near_duplicate_turns_out_to_be_its_other_player(cast):
    rows = HEADINGS + "2024-01-09,Ann Lee,Anne Lee,3,1\n"
    assert cast.upload("results", rows).report["faults"] == []
    report = cast.upload("results", rows, answers={"like-annelee": "same"}).report
    assert report["faults"] == ["Row 2, column C (side b): Ann Lee is named twice in this row."]


def test_batches_with_and_without_points_keep_each_rows_own_figures(cast, monkeypatch):
    monkeypatch.setattr(staging, "_WRITE_BATCH", 2)
    rows = ["A,B,2,0,,", "B,C,2,1,,", "C,A,1,0,14,9", "A & B,C & D,0,2,,", "B,D,0,1,0,14"]
    content = "date,side a,side b,games a,games b,points a,points b\n" + "".join(f"2024-01-09,{row}\n" for row in rows)
    cast.imported("results", content)
    assert results_of(cast.club) == ["A v B, 2–0", "B v C, 2–1", "C v A, 14–9", "A & B v C & D, 0–2", "B v D, 0–14"]
