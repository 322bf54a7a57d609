"""Spreadsheets of matches that were a set number of hands."""

import pytest

from tests.support.cast import matches_of
from tests.tournaments.spreadsheets.reading_helpers import understood
from tournaments.models import Result
from tournaments.pairing.match_rules import MatchRule

NIGHT = {"format": "own-fixtures", "preset": "setback", "match_rule": MatchRule("hands", 8), "entry_kind": "player"}
SCORES = [("A", "B", 14, -3), ("C", "D", 5, -1), ("A", "C", 7, 7), ("B", "D", 1, 0)]
LAYOUTS = {
    "points columns": ("side a,side b,points a,points b", "{},{},{},{}"),
    "score columns": ("home,home score,away score,away", "{0},{2},{3},{1}"),
    "one cell": ("home,away,score", "{},{},{} to {}"),
}


def scores_in(competition):
    return sorted((*map(str, match.sides.all()), *match.figures) for match in matches_of(competition, state="done"))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_score_is_read_as_points_and_the_export_imports_again(cast, layout):
    headings, row = LAYOUTS[layout]
    night, copy = cast.draft(**NIGHT), cast.draft(**NIGHT)
    cast.imported("fixtures", "\n".join([headings, *(row.format(*each) for each in SCORES)]), into=night)
    assert scores_in(night) == sorted(SCORES)
    exported = cast.browser(cast.owner).get(f"{night.get_absolute_url()}matches.csv").getvalue()
    cast.imported("fixtures", exported, into=copy)
    assert scores_in(copy) == sorted(SCORES)


def test_an_impossible_score_is_named_and_nil_all_is_asked_about(cast):
    night, sheet = cast.draft(**NIGHT), "side a,side b,points a,points b\nA,B,{},{}\nC,D,9,4"
    assert "at most 32 between them" in str(cast.upload("fixtures", sheet.format(30, 12), into=night).report)
    assert "what is a score of 0–0?" in str(cast.upload("fixtures", sheet.format(0, 0), into=night).report)
    cast.imported("fixtures", sheet.format(0, 0), into=night, answers={"nil-all": "played"})
    assert scores_in(night) == [("A", "B", 0, 0), ("C", "D", 9, 4)]


def test_past_results_may_be_level_or_low_once_the_organiser_says_that_there_was_no_target():
    sheet = "date,side a,side b,score\n2024-01-15,A,B,14 to -3\n2024-01-15,A,C,9-9\n2024-01-15,B,C,5-2"
    assert understood(sheet, figures="points") == "Asks: no-target"
    assert "cannot end level" in understood(sheet, figures="points", no_target="target")
    read = understood(sheet, figures="points", no_target="hands")
    assert read == "A v B 1-0 (14--3) | A v C 0-0 (9-9) | B v C 1-0 (5-2)"


@pytest.mark.parametrize("layout", ["score columns", "one cell"])
def test_every_score_of_a_past_night_is_points_however_low(cast, layout):
    headings, row = LAYOUTS[layout]
    scores = [[5, -3], [4, -1], [1, 1], [-1, -5], [1, 0], [0, 0], [3, 2]]
    rows = [f"2024-01-{day},{row.format('A', 'B', *score)}" for day, score in enumerate(scores, 15)]
    cast.imported(
        "results", "\n".join([f"date,{headings}", *rows]), answers={"no-target": "hands", "nil-all": "played"}
    )
    assert [[side.points for side in result.sides.all()] for result in Result.objects.all()] == scores


def test_the_fixtures_of_an_unknown_game_take_low_points(cast):
    event = cast.draft(format="own-fixtures", preset="other", game_name="Euchre", entry_kind="player")
    cast.imported("fixtures", "home,away,score\nA,B,5-3\nC,D,2-5", into=event)
    assert [result.figures for result in Result.objects.all()] == [[5, 3], [2, 5]]


def test_drawn_games_survive_the_export_of_results(cast):
    api, ids = cast.api(cast.owner), [[player.pk] for player in cast.players("AB")]
    for points in ([7, 7], [0, 0], [-2, 1]):
        api.ok("POST", "/clubs/red-lion/results", {"sides": ids, "points": points, "played_at": "2024-01-15"})
    exported, elsewhere = (
        cast.browser(cast.owner).get("/clubs/red-lion/results.csv").getvalue(),
        cast.outsider.memberships.get().club,
    )
    elsewhere.memberships.create(user=cast.owner, role="organiser")
    cast.imported("results", exported, club=elsewhere)
    assert [result.figures for result in Result.objects.filter(club=elsewhere)] == [[7, 7], [0, 0], [-2, 1]]


@pytest.mark.parametrize("cells", [("−3", "−1"), ("(3)", "(1)")])
def test_a_true_minus_sign_and_an_accountants_brackets_mean_below_nil(cells):
    sheet = "date,side a,side b,points a,points b\n2024-01-15,Ann Lee,Bo King,14,{}\n2024-01-15,Cy Dale,Di Fox,{},9"
    assert understood(sheet.format(*cells)) == "Ann Lee v Bo King 1-0 (14--3) | Cy Dale v Di Fox 0-1 (-1-9)"


@pytest.mark.parametrize(
    ("cell", "as_a_dash", "as_a_minus"),
    [
        ("52 -14", "1-0 (52-14)", "1-0 (52--14)"),
        ("52 −1", "1-0 (52-1)", "1-0 (52--1)"),
        ('"52 -14, 52-30"', "2-0 (104-44)", "2-0 (104-16)"),
    ],
)
def test_a_dash_after_a_space_is_asked_about(cell, as_a_dash, as_a_minus):
    sheet = f"date,side a,side b,score\n2024-01-15,A,B,{cell}"
    assert understood(sheet) == "Asks: minus"
    assert understood(sheet, minus="dash") == f"A v B {as_a_dash}"
    assert understood(sheet, minus="minus") == f"A v B {as_a_minus}"


def test_a_dash_with_a_space_on_each_side_is_never_a_minus_sign():
    assert understood("date,side a,side b,score\n2024-01-15,A,B,52 - 14") == "A v B 1-0 (52-14)"
