"""Tests that imports stored by the first release still work. That release wrote the keys and reports below."""

from datetime import UTC, datetime

from tests.support.cast import matches_of
from tests.tournaments.spreadsheets.import_pages import ImportPages
from tournaments.models import Import, Match, Result, ResultSide
from tournaments.pairing.match_rules import MatchRule
from tournaments.results import friendlies

SHEET = """date,time,side a,side b,games a,games b,points a,points b
2025-01-14,,Ann Lee,Bo King,2,1,,
2025-01-14,19:30,Ann Lee,Cy Diaz,1,0,14,9
"""
KEYS = ["2025-01-14T00:00:3eab12bae7a091ea4680:1", "2025-01-14T19:30:2a37ec6362790b1a75c0:1"]
POINTS = "date,side a,side b,score\n2025-01-21,Ann Lee,Bo King,121-87\n"
POINTS_KEY = "2025-01-21T00:00:a6fe927dc6557f11531a:1"


def as_first_stored(cast, content, keys):
    job = cast.imported("results", content)
    for result, key in zip(job.results.all(), keys, strict=True):
        Result.objects.filter(pk=result.pk).update(key=f"import:{cast.club.pk}:{key}")
    Import.objects.filter(pk=job.pk).update(changes={"players": {}, "competitions": {}})
    return job


def test_the_same_file_adds_nothing_even_after_its_results_are_cleared(cast):
    job = as_first_stored(cast, SHEET, KEYS)
    assert cast.upload("results", SHEET).report["additions"] == []
    for result in job.results.all():
        friendlies.clear_friendly(cast.owner, result.pk)
    assert cast.upload("results", SHEET).report["additions"] == []
    assert b"2 results" in cast.browser(cast.owner).get(job.get_absolute_url()).content
    cast.undo(job)
    assert (Result.objects.count(), cast.club.players.count()) == (0, 0)


def test_points_that_were_taken_for_games_are_put_right(cast):
    as_first_stored(cast, POINTS, [POINTS_KEY])
    for position, games in enumerate((121, 87)):
        ResultSide.objects.filter(position=position).update(games=games, points=None)
    assert cast.imported("results", POINTS).report["additions"] == ["1 changed result"]
    assert list(ResultSide.objects.values_list("games", "points")) == [(1, 121), (0, 87)]


def test_a_waiting_preview_opens_and_is_imported(cast):
    pages = ImportPages(cast).upload("results", SHEET)
    report = {"answers": {}, "faults": [], "fault_count": 0, "questions": [], "notes": [], "heading_row": 1, "known": 0}
    report |= {"columns": [{"index": 0, "letter": "A", "heading": "date", "field": "date", "examples": ["2025-01-14"]}]}
    report |= {"columns_at_fault": False, "preview": [["Date"]], "additions": ["2 results", "3 new players"]}
    Import.objects.update(report=report, answers={"encoding": "cp1252", "column-0": "date"})
    pages.page = pages.browser.get(pages.address)
    assert pages.confirm().results.count() == 2


def test_moved_fixtures_are_moved_back(cast):
    event = cast.draft(format="own-fixtures", entry_kind="team", match_rule=MatchRule("games", 4))
    sheet = "week,date,home,away\n1,2024-01-30,Swan,Crown\n"
    cast.imported("fixtures", sheet, event)
    job = cast.imported("fixtures", sheet.replace("01-30", "01-31"), event)
    changes = {"moved": [[Match.objects.get().pk, "2024-01-30T00:00:00+00:00", None]]}
    changes |= {name: [] for name in ("matches", "settled", "entries", "teams", "venues")}
    Import.objects.filter(pk=job.pk).update(changes={"players": {}, "competitions": {str(event.pk): changes}})
    cast.undo(job)
    assert matches_of(event)[0].starts_at == datetime(2024, 1, 30, tzinfo=UTC)
