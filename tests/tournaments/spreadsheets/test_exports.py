"""Tests exported files, downloads and the export command."""

import csv
import io
import re
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone
from openpyxl import load_workbook

from tournaments.spreadsheets.exporting import export_tables
from tournaments.spreadsheets.exporting.file_formats import write_csv, write_xlsx


@pytest.mark.parametrize("write", [write_csv, write_xlsx])
def test_no_separator_makes_a_formula_of_a_name(cast, write):
    a, b, c, d = cast.players(["Ann;=1+1", 'Bo;"@x', "Cy; -2", "Di;'=3"])
    cast.friendly([a, b], [c, d])
    for kind in ("members", "results"):
        table = export_tables.CLUB_TABLES[kind]
        for separator in ",;\t":
            rows = csv.reader(io.StringIO(write_csv(table(cast.club)).decode("utf-8-sig")), delimiter=separator)
            assert [cell for row in rows for cell in row if cell.lstrip('" ').startswith(tuple("=+-@"))] == []
        report = cast.upload(kind, write(table(cast.club))).report
        assert (report["additions"], report["faults"]) == ([], [])


def test_a_player_whose_name_is_a_mark_is_exported_as_a_name(cast):
    bye, tbd, ace = cast.players(["Bye", "TBD", '"Ace"'])
    cast.friendly(bye, tbd, ace, games=[1, 0, 2])
    report = cast.upload("results", write_csv(export_tables.results_table(cast.club))).report
    assert (report["known"], report["additions"], report["passed_over"]) == (1, [], [])


@pytest.mark.parametrize(
    ("query", "names"),
    [("", ["A", "C", "B"]), ("active=30", ["C"]), ("active=30&bots=shown", ["C", "Robo"]), ("on={past}", ["A", "B"])],
)
def test_a_download_of_the_ratings_is_what_the_page_shows(cast, query, names):
    (a, b, c), (bot,) = cast.players("ABC"), cast.players(["Robo"], bot="easy")
    cast.friendly(a, b, games=[3, 0], played_at=timezone.now() - timedelta(days=100))
    cast.friendly(c, bot)
    browser, past = cast.browser(None), timezone.localdate() - timedelta(days=50)
    page = browser.get(f"/clubs/red-lion/ratings/?{query.format(past=past)}")
    form = page.content.decode().partition('class="actions downloads"')[2].partition("</form>")[0]
    file = browser.get("/clubs/red-lion/ratings.csv", dict(re.findall(r'name="(\w+)" value="([^"]*)"', form)))
    assert [row["name"] for row in csv.DictReader(file.content.decode("utf-8-sig").splitlines())] == names
    assert [line.player.name for line in page.context["lines"]] == names


def test_the_command_writes_a_file_in_the_format_of_its_ending(cast, tmp_path):
    cast.players(["Zoë"])
    for name in ("members.csv", "members.XLSX"):
        call_command("export", "members", "--club", "red-lion", "--output", str(tmp_path / name))
    assert (tmp_path / "members.csv").read_bytes().startswith("\ufeffname,email,rating,number,bot\r\nZoë,".encode())
    assert load_workbook(io.BytesIO((tmp_path / "members.XLSX").read_bytes())).active["A2"].value == "Zoë"
    with pytest.raises(CommandError, match=r"Cannot write .*: No such file"):
        call_command("export", "members", "--club", "red-lion", "--output", str(tmp_path / "none" / "members.csv"))
