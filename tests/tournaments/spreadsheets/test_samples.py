"""Imports small sample sheets on the page, by command, and as the workbooks that LibreOffice saves."""

import shutil
import subprocess
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from tests.support.cast import describe_match, matches_of
from tests.tournaments.spreadsheets.import_pages import ImportPages
from tests.tournaments.spreadsheets.reading_helpers import read_matches
from tournaments.models import Player, Rating, Result
from tournaments.pairing.match_rules import MatchRule
from tournaments.spreadsheets.reading.fields import LABELS
from tournaments.spreadsheets.reading.report import ImportReport
from tournaments.spreadsheets.reading.table_reader import read_table

SAMPLES = Path(__file__).parent / "samples"
PAIRS = "Ann Lee & Bo King v Cy Diaz & Di Ross, 1–0"
FOUR = ["Ann Lee", "Bo King", "Cy Diaz", "Di Ross"]

#: For each sample: the expected outcome, the answers that it needs, and the match rule of the event that it fills.
EXPECTED = {
    "fixtures-ft": (
        [
            "Round 1: Red Lion v Plough [3, 1]",
            "Round 1: Crown v Ship [2, 2]",
            "Round 2: Plough v Crown postponed",
            "Round 2: Ship v Red Lion [0, 4]",
        ],
        {},
        MatchRule("games", 4),
    ),
    "fixtures-letter-result": (
        ["Round 1: Red Lion v Plough [3, 1]", "Round 1: Crown v Ship [1, 3]"],
        {},
        MatchRule("games", 4),
    ),
    "fixtures-named-rounds": (
        ["Semi-final: Red Lion v Plough [3, 1]", "Semi-final: Crown v Ship [3, 2]", "Final: Red Lion v Crown [3, 0]"],
        {},
        MatchRule("best-of", 5),
    ),
    "fixtures-losers-bracket": (
        [
            "Round 1: Ann Lee v Bo King [2, 0]",
            "Round 1: Cy Diaz v Di Ross [2, 1]",
            "Round 2: Ann Lee v Cy Diaz [2, 0]",
            "Losers’ round 1: Bo King v Di Ross [1, 2]",
        ],
        {},
        MatchRule("best-of", 3),
    ),
    "fixtures-cross-table": (
        [
            "Round 1: Red Lion v Plough [3, 1]",
            "Round 2: Red Lion v Crown [2, 2]",
            "Round 3: Plough v Red Lion [0, 4]",
            "Round 4: Plough v Crown None",
            "Round 5: Crown v Red Lion [1, 3]",
            "Round 6: Crown v Plough [4, 0]",
        ],
        {},
        MatchRule("games", 4),
    ),
    "results-points-not-games": (
        ["Ann Lee v Bo King, 121–87", "Cy Diaz v Di Ross, 104–121", "Ann Lee v Di Ross, 121–119"],
        {},
        None,
    ),
    "results-pairs-by-outcome": ([PAIRS, "Ann Lee & Cy Diaz v Bo King & Di Ross, 1–0"], {}, None),
    "results-short-headings": ([PAIRS], {}, None),
    "results-unplayed": (["Ann Lee v Bo King, 2–1", "Ann Lee v Cy Diaz, 1–1"], {}, None),
    "results-no-dates": (["Ann Lee v Bo King, 1–0", "Cy Diaz v Ann Lee, 0–1"], {"date": "2025-01-14"}, None),
    "members-name-surname": (["Ann Lee", "Ann Ross", "Bo King"], {}, None),
    "members-sections": (["Ann Lee", "Di Ross"], {}, None),
    "members-usernames": (["annlee", "boking"], {}, None),
}


def by_command(cast, path, event=None, answers=(), *options):
    options += ("--competition", str(event.pk)) if event else ()
    options += tuple(f"--answer={key}={value}" for key, value in dict(answers).items())
    call_command("import", path.name.partition("-")[0], str(path), "--club", cast.club.slug, *options)


def on_the_page(cast, path, event=None, answers=()):
    pages = ImportPages(cast).upload(path.name.partition("-")[0], path, event)
    if answers:
        pages.answer(answers)
    pages.confirm()


def imported_data(cast, name, event):
    if event:
        matches = matches_of(event)
        return [
            f"{match.label}: {describe_match(match)} {'postponed' if match.postponed else match.games}"
            for match in matches
        ]
    return list(map(str, cast.club.results.all() if name.startswith("results") else cast.club.players.all()))


def parse(path):
    """Return all that an import uses of a file: its faults and questions, and each row's values."""
    kind = path.name.partition("-")[0]
    if kind == "members":
        report = ImportReport()
        rows = [line.cells for line in read_table(kind, path.read_bytes(), report)]
    else:
        report, matches = read_matches(path.read_bytes(), kind)
        texts = [field for field in LABELS[kind] if field.startswith(("side", "partner", "round", "venue", "division"))]
        rows = [(match.when, match.outcome, [match.line[field] for field in texts]) for match in matches]
    return [*report.faults, *report.questions, *rows]


def check_sample(cast, run_import, path):
    expected, answers, rule = EXPECTED[path.stem]
    event = rule and cast.draft(format="own-fixtures", match_rule=rule)
    run_import(cast, path, event, answers)
    assert imported_data(cast, path.stem, event) == expected
    imports = cast.club.imports.count()
    by_command(cast, path, event, answers)
    assert (imported_data(cast, path.stem, event), cast.club.imports.count()) == (expected, imports)


@pytest.mark.parametrize("run_import", [by_command, pytest.param(on_the_page, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_gives_its_right_result_and_then_nothing_more(cast, name, run_import):
    check_sample(cast, run_import, SAMPLES / f"{name}.csv")


@pytest.fixture(scope="module")
def libreoffice_profile(tmp_path_factory):
    """Return one profile folder for all conversions, because creating a profile is most of LibreOffice's work."""
    return tmp_path_factory.mktemp("profile")


@pytest.fixture(scope="module", params=["xlsx", "ods"])
def saved_by_libreoffice(request, tmp_path_factory, libreoffice_profile):
    folder = tmp_path_factory.mktemp(request.param)
    profile = f"-env:UserInstallation={libreoffice_profile.as_uri()}"
    options = ["--headless", "--convert-to", request.param, "--outdir", folder]
    subprocess.run(["soffice", profile, *options, *SAMPLES.glob("*.csv")], check=True, capture_output=True)
    return lambda name: folder / f"{name}.{request.param}"


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_gives_the_same_as_a_workbook(name, saved_by_libreoffice):
    """Everything after parsing is the same for every format, so the parsed rows are compared with the CSV's."""
    assert parse(saved_by_libreoffice(name)) == parse(SAMPLES / f"{name}.csv") != []


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("name", ["members-sections", "results-unplayed", "fixtures-ft"])
def test_a_workbook_of_each_kind_is_imported_on_the_page(cast, name, saved_by_libreoffice):
    check_sample(cast, on_the_page, saved_by_libreoffice(name))


def test_points_are_rated_as_one_game(cast):
    by_command(cast, SAMPLES / "results-points-not-games.csv")
    assert [result.games for result in Result.objects.all()] == [[1, 0], [0, 1], [1, 0]]
    assert Rating.objects.get(player__name="Ann Lee").games == 2


def test_a_winner_who_lost_is_a_fault_that_names_both_columns(cast):
    fault = r"Row 3, column E \(Winner\): this says that Cy Diaz won, but column D \(Score\) says that Ann Lee won"
    with pytest.raises(CommandError, match=fault):
        by_command(cast, SAMPLES / "results-winner-disagrees.csv")
    assert (Result.objects.count(), Player.including_staged.count()) == (0, 0)


def test_what_was_not_played_is_listed_and_makes_no_player(cast):
    pages = ImportPages(cast).upload("results", SAMPLES / "results-unplayed.csv")
    assert pages.report.passed_over == [
        "Row 3: Cy Diaz v Di Ross was a walkover, so it is not a played game.",
        "Row 4: Ann Lee v Cy Diaz was a walkover, so it is not a played game.",
        "Row 5: Di Ross has a bye, so it is not a played game.",
        "Row 6: Bo King v Di Ross is 0–0, so it is not a played game.",
    ]
    assert all(text in pages.text for text in pages.report.passed_over)
    pages.confirm()
    assert sorted(cast.ratings()) == [player.name for player in cast.club.players.all()] == FOUR[:3]


def test_a_file_with_no_dates_waits_for_one(cast):
    with pytest.raises(CommandError, match=r"On what day were these played\?\n  --answer date=YYYY-MM-DD"):
        by_command(cast, SAMPLES / "results-no-dates.csv")
    with pytest.raises(CommandError, match="“1/2/2025” is not a date such as"):
        by_command(cast, SAMPLES / "results-no-dates.csv", None, {"date": "1/2/2025"})
    by_command(cast, SAMPLES / "results-no-dates.csv", None, {"date": "2025-01-14"})
    assert {str(result.played) for result in Result.objects.all()} == {"2025-01-14"}


def test_titles_and_totals_in_a_member_list_are_listed(cast, capsys):
    by_command(cast, SAMPLES / "members-sections.csv")
    assert capsys.readouterr().out.partition("Passed over:\n")[2].splitlines() == [
        "  Row 5: “Total: 2” is a total.",
        "  Row 2: “LADIES” is a title.",
    ]


def test_a_losers_round_is_in_the_losers_bracket(cast):
    event = cast.draft(format="own-fixtures", best_of=3)
    by_command(cast, SAMPLES / "fixtures-losers-bracket.csv", event)
    assert [match.bracket for match in matches_of(event)] == ["main", "main", "main", "losers"]
    assert "Losers’ round 1" in cast.browser(None).get(f"{event.get_absolute_url()}?view=matches").content.decode()
