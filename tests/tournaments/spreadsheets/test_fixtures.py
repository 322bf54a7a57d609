"""Tests importing fixtures into a competition, and undoing that."""

import io

import pytest
from openpyxl import load_workbook

from core.errors import Conflict
from tests.support.cast import describe_match, matches_of, places, state_and_champion
from tournaments.competitions.entries import teams
from tournaments.models import Competition, Entry, Match, Result, Team, Venue
from tournaments.pairing.match_rules import MatchRule
from tournaments.spreadsheets.exporting import export_tables
from tournaments.spreadsheets.exporting.file_formats import write_csv

HALF_PLAYED = """Week,Date,Home,Away,Home games,Away games,Venue
Week 1,2024-01-16, red lion ,Crown,3,1,The Red Lion
Week 1,2024-01-16,Swan,bye,,,
Week 2,2024-01-23 20:00,Crown,Swan,absent,,The Crown
Week 3,2024-01-30,Swan,Red Lion,,,
"""


@pytest.fixture
def league(cast):
    teams.save_team(cast.owner, Team(club=cast.club), "Red Lion", [], None)
    return cast.draft(format="own-fixtures", entry_kind="team", match_rule=MatchRule("games", 4))


def table(export, competition):
    return write_csv(export(Competition.objects.get(pk=competition.pk))).decode("utf-8-sig").splitlines()


def test_a_league_in_mid_season_is_brought_in_filled_in_and_taken_back(cast, league):
    first = cast.imported("fixtures", HALF_PLAYED, league)
    assert first.report["additions"] == ["4 fixtures", "2 results", "3 entries", "2 new teams"]
    assert [(describe_match(match), match.outcome, match.games, str(match.venue)) for match in matches_of(league)] == [
        ("Red Lion v Crown", "played", [3, 1], "The Red Lion"),
        ("Swan v Bye", "bye", None, "None"),
        ("Crown v Swan", "walkover", None, "The Crown"),
        ("Swan v Red Lion", "", None, "None"),
    ]
    before = table(export_tables.matches_table, league)
    for same in (HALF_PLAYED, "\n".join(before)):
        report = cast.upload("fixtures", same, league).report
        assert (report["additions"], report["faults"], report["known"]) == ([], [], 4)

    second = cast.imported("fixtures", "round,date,home,away,score\n3,2024-01-31,Red Lion,Swan,4-0", league)
    assert (matches_of(league)[3].games, matches_of(league)[3].starts_at.day) == ([0, 4], 31)
    assert table(export_tables.standings_table, league)[:3] == [
        "place,name,played,won,drawn,lost,points,game difference,games for,games against",
        "1,Red Lion,2,2,0,0,4,6,7,1",
        "2,Swan,3,2,0,1,4,4,8,4",
    ]
    workbook = cast.browser(None).get(f"/competitions/{league.pk}/standings.xlsx").content
    assert [cell.value for cell in load_workbook(io.BytesIO(workbook)).active[2]][:4] == [1, "Red Lion", 2, 2]
    with pytest.raises(Conflict, match="scored since"):
        cast.undo(first)
    cast.undo(second)
    assert table(export_tables.matches_table, league) == before
    cast.undo(first)
    assert (state_and_champion(league), [str(team) for team in Team.objects.all()]) == (("draft", None), ["Red Lion"])
    assert not any(model.objects.exists() for model in (Match, Entry, Result, Venue))


def test_a_fixture_that_cannot_be_is_named_and_nothing_is_saved(cast, league):
    cast.imported("fixtures", HALF_PLAYED, league)
    rows = "round,home,away,score\n1,Crown,Red Lion,2-2\n4,Bell,Ship,3-2\n3,Swan,Bell,\n5,Bell,bell,\n6,Bell,Ship,w/o\n"
    asked = [
        question["key"]
        for question in cast.upload("fixtures", rows, league).report["questions"]
        if not question["answer"]
    ]
    assert asked == ["second-matches", "absent-6-ship"]
    assert sorted(cast.upload("fixtures", rows, league, {"second-matches": "refuse"}).report["faults"]) == [
        "Row 3, column D (score): 3–2 is not possible: the match is 4 games.",
        "Row 4, column A (round): Swan already has a match in round 3.",
        "Row 5, column C (away): Bell is named twice in this row.",
    ]
    assert Team.objects.count() == 3


def test_pairs_with_no_rounds_in_one_of_two_divisions_are_rated(cast):
    event = cast.draft(format="own-fixtures")
    rows = "division,home,away,score\nOne,A & B,C & D,1-0\nTwo,W & X,Y & Z,1-0\nOne,E & F,B & A,\nOne,D & C,A & B,\n"
    assert cast.upload("fixtures", rows, event).report["questions"][0]["key"] == "division"
    job = cast.imported("fixtures", rows, event, {"division": "one"})
    assert [match.round for match in matches_of(event)] == [1, 2, 3]
    assert cast.ratings("pairs") == {"A": 1517.5, "B": 1517.5, "C": 1482.5, "D": 1482.5}
    for same in (rows, exported := "\n".join(table(export_tables.matches_table, event))):
        assert cast.upload("fixtures", same, event, {"division": "one"}).report["known"] == 3
    assert f"1,{Result.objects.get().played_at:%Y-%m-%d %H:%M:%S},A & B,C & D,1,0" in exported
    cast.undo(job)
    assert (cast.ratings("pairs"), cast.club.players.count()) == ({}, 0)


def test_a_drawn_knockout_takes_its_scores_from_a_file(cast):
    cup = cast.started(cast.players("ABCD"))
    assert "no match for A v B" in cast.upload("fixtures", "home,away,score\nA,B,1-0", cup).report["faults"][0]
    semis = cast.imported("fixtures", "home,away,score\nD,A,1-0\nB,C,1-0", cup)
    cast.imported("fixtures", "home,away,score\nB,D,0-1", cup)
    assert (state_and_champion(cup), places(cup)[1]) == (("finished", "D"), (2, "B"))
    with pytest.raises(Conflict, match="Later matches have begun"):
        cast.undo(semis)
    assert len(cast.ratings()) == 4
