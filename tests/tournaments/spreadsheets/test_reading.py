"""Tests files as people really save them. The samples in files/ were typed into LibreOffice 7.4 and saved by it."""

import io
import zipfile
from datetime import UTC
from pathlib import Path

import pytest
from openpyxl import Workbook

from core.errors import Invalid
from tests.tournaments.spreadsheets.reading_helpers import obstacles, read_matches
from tournaments.spreadsheets.reading import limits
from tournaments.spreadsheets.reading.table_reader import check_file
from tournaments.spreadsheets.reading.values import cells

FILES = Path(__file__).parent / "files"
CLEAN = """date,side a,side b,games a,games b
2024-01-09,Zoë Müller,Seán O'Brien,3,1
2024-01-16,Ann Lee & Bo King,Zoë Müller & Seán O'Brien,2,2
2024-02-06,Bo King,Ann Lee,0,3
2024-02-27,Seán O'Brien,Ann Lee,1,2
"""
ROWS = [
    (f"{day} 00:00", a, b, [int(won), int(lost)])
    for day, a, b, won, lost in (row.split(",") for row in CLEAN.splitlines()[1:])
]


def read(content, **answers):
    """Return the parsed rows, or else the faults and open questions as text."""
    report, matches = read_matches(content, **answers)
    return obstacles(report) or [
        (
            f"{match.when.at.astimezone(UTC):%Y-%m-%d %H:%M}",
            match.line["side_a"],
            match.line["side_b"],
            list(match.outcome.games),
        )
        for match in matches
    ]


def read_one_row(date="2024-01-09", score="1-0", **answers):
    matches = read(f"date;side a;side b;score\n{date};A;B;{score}", **answers)
    return matches if isinstance(matches, str) else matches[0]


def workbook(**sheets):
    book, content = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


SAVED = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows, with semicolons": CLEAN.replace(",", ";").encode("cp1252"),
    "sep line": "sep=|\r\n" + CLEAN.replace(",", "|"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "titles and gaps": "Results, 2024\n\n,,,,\n" + CLEAN.replace("\n", "\n\n") + "Total,,,6,8\n",
    "headings again on page two": CLEAN.replace("2024-02-06", CLEAN.splitlines()[0] + "\n2024-02-06"),
    "spaces and quotes": CLEAN.replace(",", " , ").replace("Bo King , Ann", '"Bo King", Ann'),
    "synonyms": CLEAN.replace("date,side a,side b,games a,games b", "Date (y-m-d),HOME,Away_Team,Games (A),away score"),
    "ruled off": "```\n" + CLEAN.replace("games b\n", "games b\n---,---,---,-,-\n") + "```",
    "twin headings": CLEAN.replace("side a,side b,games a,games b", "Player,Player,Score,Score"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_it_is_really_saved_reads_as_a_clean_one(content):
    assert read(content) == ROWS


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("typed-in-britain.xlsx", {"scores": "dmy"}),
        ("typed-in-britain.ods", {"scores": "dmy"}),
        ("typed-in-britain.xls", {"scores": "dmy"}),
        ("typed-in-america.xlsx", {"scores": "mdy", "swapped": "yes"}),
        ("saved-again-in-america.csv", {"score-order": "reversed"}),
    ],
)
def test_what_a_spreadsheet_has_mangled_is_asked_about_and_recovered(name, answers):
    content = (FILES / name).read_bytes()
    assert read(content) == " ".join(f"Asks: {key}" for key in answers)
    assert read(content, **answers) == ROWS


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        *(
            (text, "2024-03-14 00:00")
            for text in ("14/3/24", "3/14/2024", "14.03.2024", "2024/03/14", "20240314", "45365")
        ),
        *((text, "2024-03-14 00:00") for text in ("14-Mar-24", "Thursday, March 14th, 2024", "Thu 14th of March 2024")),
        *((text, "2024-03-14 19:30") for text in ("14/03/2024 19:30", "3/14/24 7:30 PM", "14 Mar 2024 at 7.30pm")),
        *((text, "2024-03-14 19:30") for text in ("2024-03-14T20:30:00+01:00", "2024-03-14 19:30:00.5Z", "45365.8125")),
        ("2/2/2024", "2024-02-02 00:00"),
    ],
)
def test_dates(text, read_as):
    assert read_one_row(date=text)[0] == read_as


def test_day_and_month_are_settled_by_the_file_or_asked():
    assert read_one_row(date="1/2/2024") == "Asks: dates"
    assert [read_one_row(date="1/2/2024", dates=order)[0][:10] for order in ("dmy", "mdy")] == [
        "2024-02-01",
        "2024-01-02",
    ]
    rows = "date,side a,side b,score\n1/2/2024,A,B,1-0\n1/13/2024,A,B,1-0\n"
    assert read(rows)[0][0] == "2024-01-02 00:00"
    assert "Row 3, column A (date): there is no such date as “1/13/2024”, with the day first" in read(rows, dates="dmy")
    assert "Row 5" in read(rows + "1/14/2024,A,B,1-0\n15/1/2024,A,B,1-0\n")


@pytest.mark.parametrize(
    ("text", "order", "games"),
    [
        *((text, "", [3, 1]) for text in ("3-1", "3 – 1", "3:1", "'3-1", "3/1", "03:01:00", "3:01:00 AM", '="3-1"')),
        *((text, "dmy", [3, 1]) for text in ("03-Jan", "2025-01-03", "45660")),
        *((text, "mdy", [3, 1]) for text in ("1-Mar", "2025-03-01")),
        *((text, "", [3, 0]) for text in ("Mar-00", "2000-03-01", "01/03/2000", "3/1/2000")),
        ("02-Feb", "", [2, 2]),
        ("May-17", "", [5, 17]),
        ("17-May", "dmy", [17, 5]),
    ],
)
def test_scores(text, order, games):
    assert read_one_row(score=text, scores=order, figures="games")[3] == games


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (CLEAN.replace("2024-02-06", "2024-02-30"), "Row 4, column A (date): there is no such date as “2024-02-30”."),
        (CLEAN.replace("2024-02-06", "6 Feb"), "Row 4, column A (date): “6 Feb” needs a day, a month and a year."),
        (CLEAN.replace(",0,3", ",o,3"), "Row 4, column D (games a): “o” is not a number."),
        (CLEAN.replace(",0,3", ",0,-3"), "Row 4, column E (games b): “-3” is not a whole number"),
        (CLEAN.replace(",0,3", ",,3"), "Row 4, column D (games a): this side’s score is missing."),
        (CLEAN.replace("Bo King,Ann", "King, Bo,Ann"), "Row 4, column F: there is no heading for this cell."),
        (CLEAN.replace("Bo King,Ann", '"Bo King,Ann'), "Row 4: a quotation mark is opened and never closed."),
        (CLEAN.replace("games b", "gmaes b"), "Row 1: no column was found for side B’s score."),
        (CLEAN.replace("games b", "games b,Date").replace(",3,1", ",3,1,2024-01-10"), "Asks: column-5"),
        ("date,side a,side b,score\n2024-01-09,A,B,2017-05-01", "Row 2, column D (score): the spreadsheet has made"),
        (CLEAN.splitlines()[0], "There are no rows below the headings."),
        ("\ufeff \n", "This file is empty."),
        (b"%PDF-1.7\n", "This is not a spreadsheet."),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "This is not a spreadsheet."),
        (b"PK\x03\x04 cut short", "This is not a workbook that can be read."),
        (b"\xd0\xcf\x11\xe0 cut short", "This is not a workbook that can be read."),
    ],
    ids=range(16),
)
def test_a_fault_names_its_row_column_and_cause(content, fault):
    assert read(content).startswith(fault)


@pytest.mark.parametrize("text", ["1612.5", "1612,5", "1,612.5", "1.612,5", "1\xa0612,5", "1.6125E3", "\uff11612.5"])
def test_numbers(text):
    assert cells.parse_number(text) == 1612.5


def test_a_workbook_with_a_sheet_for_each_year():
    heading, *rows = (["", *row.split(",")] for row in CLEAN.splitlines())
    content = workbook(Notes=[["Kept by Ann"]], January=[[], heading, *rows[:2]], February=[heading, *rows[2:]])
    assert (read(content), read(content, sheet="*")) == ("Asks: sheet", ROWS)
    rows[0][4] = "#N/A"
    assert (
        read(workbook(Notes=[["Hello"]], Games=[[], heading, *rows]))
        == "Sheet “Games”, row 3, column E (games a): “#N/A” is not a number."
    )


@pytest.mark.parametrize("stray", ["XFD1048576", "XFD6000"])
def test_a_stray_cell_far_away_is_refused_and_brings_nothing_down(stray):
    book, content = Workbook(), io.BytesIO()
    book.active["A1"] = book.active[stray] = "date"
    book.save(content)
    assert "stray cell" in read(content.getvalue())


def test_a_file_past_a_limit_is_refused_before_it_is_read(monkeypatch):
    with pytest.raises(Invalid, match="limit of 20 MB"):
        check_file(b"x" * (limits.MAX_BYTES + 1))
    assert "limit of 200,000" in read("date,side a,side b,score\n" + "x\n" * (limits.MAX_ROWS + 100))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2 * limits.MEGABYTE)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limits.MEGABYTE)
    with pytest.raises(Invalid, match="unpacks to more than the limit of 1 MB"):
        check_file(packed.getvalue())
