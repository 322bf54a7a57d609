"""Tests importing a changed sheet of fixtures again, and importing into a season."""

from datetime import date, timedelta

import pytest

from tests.support.cast import describe_match, match_between, matches_of, places
from tests.tournaments.leagues.scenes import draft_season, london
from tournaments.leagues import seasons
from tournaments.models import Club, Match, Result, Season
from tournaments.pairing.match_rules import MatchRule
from tournaments.spreadsheets.exporting import export_tables
from tournaments.spreadsheets.exporting.file_formats import write_csv

SHEET = """week,date,home,away,score,venue
1,2026-09-15,Crown,Swan,2-1,The Crown
1,2026-09-15,Bell,Ship,0-3,The Bell
2,2026-11-17,Crown,Bell,,The Crown
2,2026-11-17,Ship,Swan,,The Ship
"""


@pytest.fixture(autouse=True)
def in_mid_season(time_machine):
    time_machine.move_to(london("2026-11-08 12:00").timestamp())


@pytest.fixture
def league(cast):
    event = cast.draft(format="own-fixtures", entry_kind="team", match_rule=MatchRule("games", 3))
    cast.imported("fixtures", SHEET, event)
    event.refresh_from_db()
    return event


@pytest.fixture
def season(cast):
    return draft_season(cast, "", starts_on=date(2026, 9, 15))


def state(event):
    matches = [
        (match.label, describe_match(match), match.starts_at, match.games, match.postponed, match.venue_id)
        for match in matches_of(event)
    ]
    return matches, places(event), [result.played for result in Result.objects.filter(status="stands")]


def test_an_unplayed_match_moves_to_another_week_and_back(cast, league):
    before = state(league)
    moved = SHEET.replace("2,2026-11-17,Crown", "3,2026-11-24,Crown")
    assert cast.upload("fixtures", moved, league).report["changes"] == [
        "Row 4: Crown v Bell moves to Round 3, 24 Nov 2026."
    ]
    job = cast.imported("fixtures", moved, league)
    match = match_between(league, "Crown", "Bell")
    assert (Match.objects.count(), match.round, match.label, match.starts_at.day, match.sequence) == (
        4,
        3,
        "Round 3",
        24,
        1,
    )
    cast.undo(job)
    assert (state(league), match_between(league, "Crown", "Bell").sequence) == (before, 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "additions"),
    [
        ("Swan,2-1", "Swan,0-3", ["1 changed result"]),
        ("Swan,2-1", "Swan,away w/o", ["1 changed result"]),
        ("1,2026-09-15,Crown", "1,2026-09-16,Crown", ["1 moved match"]),
        ("Crown,Bell,,", "Crown,Bell,P-P,", ["1 moved match"]),
        (",,The Ship", ",,The Swan", ["1 moved match"]),
        ("2,2026-11-17,Crown,Bell,", "3,2026-11-03,Crown,Bell,1-2", ["1 result", "1 moved match"]),
    ],
    ids=["score", "walkover", "date played", "postponed", "venue", "played in another week"],
)
def test_a_changed_row_changes_its_match_and_an_undo_puts_it_back(cast, league, old, new, additions):
    before, changed = state(league), SHEET.replace(old, new)
    job = cast.imported("fixtures", changed, league)
    assert (job.report["additions"], Match.objects.count()) == (additions, 4)
    assert state(league) != before
    for same in (changed, write_csv(export_tables.matches_table(league))):
        report = cast.upload("fixtures", same, league).report
        assert (report["additions"], report["known"], report["questions"]) == ([], 4, [])
    cast.undo(job)
    assert state(league) == before


def test_a_walkover_moves_to_another_week_too(cast, league):
    given = SHEET.replace("Crown,Bell,,", "Crown,Bell,home w/o,")
    cast.imported("fixtures", given, league)
    job = cast.imported("fixtures", given.replace("2,2026-11-17,Crown", "3,2026-11-17,Crown"), league)
    assert (job.report["additions"], match_between(league, "Crown", "Bell").round) == (["1 moved match"], 3)


def test_a_time_without_a_date_is_listed(cast, league):
    report = cast.upload("fixtures", "week,time,home,away\n3,20:00,Swan,Bell\n", league).report
    assert report["passed_over"] == ["Row 2, column B (time): a time needs a date."]


def test_a_correction_made_here_outlives_the_old_sheet_and_a_new_score_is_asked_about(cast, league):
    match = match_between(league, "Crown", "Swan")
    cast.enter(match, [3, 0])
    report = cast.upload("fixtures", SHEET, league).report
    assert (report["additions"], report["questions"], "was corrected here" in report["notes"][0]) == ([], [], True)
    changed = SHEET.replace("2-1", "1-2")
    assert [question["answer"] for question in cast.upload("fixtures", changed, league).report["questions"]] == [""]
    cast.imported("fixtures", changed, league, {f"change-{match.pk}": "change"})
    assert match_between(league, "Crown", "Swan").games == [1, 2]


def test_a_second_half_in_a_file_of_its_own_is_not_taken_for_moves(cast, league):
    later = "week,home,away\n5,Crown,Bell\n5,Ship,Swan\n"
    assert [question["key"] for question in cast.upload("fixtures", later, league).report["questions"]] == ["moved"]
    assert cast.imported("fixtures", later, league, {"moved": "new"}).report["additions"] == ["2 fixtures"]


def test_a_tie_can_be_replayed_within_its_round(cast):
    event = cast.draft(format="own-fixtures", entry_kind="team", match_rule=MatchRule("games", 4))
    sheet = "round,home,away,score\n1,Crown,Swan,2-2\n1,Swan,Crown,3-1\nFinal,Swan,Bell,\n"
    cast.imported("fixtures", sheet, event)
    assert [(match.round, describe_match(match), match.games) for match in matches_of(event)] == [
        (1, "Crown v Swan", [2, 2]),
        (1, "Swan v Crown", [3, 1]),
        (2, "Swan v Bell", None),
    ]
    for same in (sheet, write_csv(export_tables.matches_table(event))):
        assert cast.upload("fixtures", same, event).report["known"] == 3


def test_a_round_that_is_written_once_holds_for_the_rows_below(cast):
    event = cast.draft(format="own-fixtures", entry_kind="team")
    cast.imported(
        "fixtures", "round,home,away\n1E+00,Crown,Swan\n,Bell,Ship\n2nd round,Swan,Bell\n,Ship,Crown\n", event
    )
    assert [match.label for match in matches_of(event)] == ["Round 1", "Round 1", "Round 2", "Round 2"]


def test_one_games_points_fill_a_match_of_one_game(cast):
    event = cast.draft(format="own-fixtures", preset="seven-up")
    cast.imported("fixtures", "home,away,score\nAnn,Bo,7-4\n", event)
    assert [(side.games, side.points) for side in matches_of(event)[0].sides.all()] == [(1, 7), (0, 4)]


def test_a_seasons_export_moves_nothing_where_its_time_zone_is_not_the_clubs(cast, season):
    Club.objects.update(time_zone="America/Port_of_Spain")
    cast.club.refresh_from_db()
    cast.imported("fixtures", SHEET, season)
    (division,) = seasons.reload_season(season).divisions
    assert match_between(division, "Crown", "Bell").starts_at == london("2026-11-17 20:00")
    assert [result.played for result in Result.objects.all()] == [date(2026, 9, 15)] * 2
    report = cast.upload("fixtures", write_csv(export_tables.matches_table(division)), season).report
    assert (report["additions"], report["known"]) == ([], 4)


def test_in_an_online_season_a_rounds_date_opens_its_window(cast, season):
    season.competitions.update(online=True)
    sheet = "week,date,home,away\n1,2026-11-03,Crown,Swan\n2,2026-11-17,Swan,Crown\n"
    cast.imported("fixtures", sheet, season)
    (division,) = seasons.reload_season(season).divisions
    window = timedelta(days=Season.objects.get().window_days)
    assert [(match.starts_at, match.opens_at, match.due_by) for match in matches_of(division)] == [
        (None, london("2026-11-03 20:00"), london("2026-11-08 12:00") + window),
        (None, london("2026-11-17 20:00"), london("2026-11-17 20:00") + window),
    ]
    for same in (sheet, write_csv(export_tables.matches_table(division))):
        assert cast.upload("fixtures", same, season).report["additions"] == []


def test_two_matches_at_one_pub_on_one_night_are_asked_about(cast, season):
    clashing = SHEET.replace("The Ship", "crown")
    (question,) = cast.upload("fixtures", clashing, season).report["questions"]
    assert question["text"] == "Row 5, column B (date): The Crown has another match that night: Crown v Bell, in row 4."
    assert cast.upload("fixtures", clashing, season, {"clashes": "refuse"}).report["faults"] == [question["text"]]
    cast.imported("fixtures", clashing, season, {"clashes": "allow"})


def test_a_clash_with_another_league_is_found_at_the_home_sides_own_pub(cast, season):
    cast.imported("fixtures", SHEET, season)
    sheet = "date,home,away,venue\n2026-11-10,Anchor,Fox,The Ship\n2026-11-17,Anchor,Hare,\n"
    other = cast.draft(format="own-fixtures", entry_kind="team")
    assert (
        "The Ship has another match"
        in cast.upload("fixtures", sheet.replace("Hare,", "Hare,Ship"), other).report["questions"][0]["text"]
    )
    later = "week,date,home,away\n3,2026-11-17,Ship,Anchor\n"
    assert "The Ship has another match" in cast.upload("fixtures", later, season).report["questions"][0]["text"]
