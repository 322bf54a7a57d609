"""Phone numbers in member lists, as people type them and as spreadsheets save them."""

import pytest

from core.errors import Invalid
from tournaments.models import Club
from tournaments.spreadsheets.exporting.export_tables import members_table
from tournaments.spreadsheets.exporting.file_formats import WRITERS
from tournaments.spreadsheets.reading.columns.headings import read_heading
from tournaments.spreadsheets.reading.values.phones import read_phone_cell


def phones(club):
    return list(club.players.order_by("pk").values_list("phone", flat=True))


@pytest.mark.parametrize(
    ("noun", "headings"),
    [
        ("phone", "Phone, Tel., TELEPHONE NO, phone_number, Contact number, Home phone, Phone #, Phone 1 - Value"),
        ("mobile", "Mobile, Mob, Cell phone, mobileNumber, WhatsApp, Mobile no., Tel/Mobile, Player’s mobile"),
        ("other", "Emergency phone, Phone (next of kin), Partner’s mobile, Venue tel, Phone type"),
    ],
)
def test_headings(noun, headings):
    assert {text: read_heading("members", text).noun for text in headings.split(", ")} == dict.fromkeys(
        headings.split(", "), noun
    )


@pytest.mark.parametrize("cell", ["7700900123", "7700900123.0", "7,700,900,123", "7.700900123E+09", "7,700900123e9"])
def test_a_quantity_is_recovered(cell):
    assert read_phone_cell(cell) == ("7700900123", True)


@pytest.mark.parametrize("cell", ["4.47701E+11", "7.7E+09", "7.70090012E+09"])
def test_a_rounded_number_is_never_guessed(cell):
    with pytest.raises(Invalid, match="a spreadsheet has shortened"):
        read_phone_cell(cell)


@pytest.mark.parametrize(
    ("zone", "cells", "expected"),
    [
        ("Europe/London", "7700900123 447700900124 +447700900125", "07700900123 +447700900124 +447700900125"),
        ("America/Port_of_Spain", "8685550123 5550124 18685550125", "8685550123 5550124 18685550125"),
        ("UTC", "7700900123 07700-900124 '8685550123x1", "07700900123 07700-900124 8685550123x1"),
    ],
)
def test_a_dropped_zero_or_plus_is_put_back(cast, zone, cells, expected):
    Club.objects.update(time_zone=zone)
    cast.club.refresh_from_db()
    rows = [f"{name},{cell}" for name, cell in zip(("Ann", "Bo", "Cy"), cells.split(), strict=True)]
    cast.imported("members", "\n".join(["Name,Tel", *rows]))
    assert phones(cast.club) == expected.split()


def test_the_guess_is_shown_and_can_be_overruled(cast):
    text = "Name,Mobile\nAnn Lee,7700900123\n"
    report = cast.upload("members", text).report
    assert "1 phone number of 10 digits may have lost a 0 or a +. 7700900123 is read as 7700900123." in report["notes"]
    cast.imported("members", text, answers={"phones-10": "zero"})
    assert phones(cast.club) == ["07700900123"]


def test_a_bad_number_is_named_and_keeps_nobody_out(cast):
    text = (
        "Name,Home phone,Mobile,Emergency phone,WhatsApp\n"
        "Ann Lee,01632 960001,07700 900001,07700 900999,yes\n"
        "Bo King,01632 960002,,07700 900999,no\n"
        "Cy Young,,4.47701E+11,07700 900999,yes\n"
        "Di Ross,n/a,07700 900004 / 07700 900005,,yes\n"
        "Ed Fox,,ask Di,,yes\n"
        "Flo Gale,,-907779,,yes\n"
    )
    assert cast.upload("members", text).report["passed_over"] == [
        "Row 4, column C (Mobile): a spreadsheet has shortened a number to “4.47701E+11”. Format the column as text. "
        "The number is left out.",
        "Row 5, column C (Mobile): of “07700 900004 / 07700 900005”, only 07700 900004 is kept.",
        "Row 6, column C (Mobile): “ask Di” is not a phone number. The number is left out.",
        "Row 7, column C (Mobile): “-907779” is not a phone number. The number is left out.",
    ]
    cast.imported("members", text)
    assert phones(cast.club) == ["07700 900001", "01632 960002", "", "07700 900004", "", ""]


def test_a_mangled_copy_changes_nothing_and_a_real_change_can_be_undone(cast):
    cast.imported("members", "Name,Phone\nAnn Lee,07700 900001\nBo King,+44 7700 900002\nCy Young,07700 900003\n")
    job = cast.imported("members", "Name,Phone\nAnn Lee,7700900001\nBo King,447700900002\nCy Young,7700900033\n")
    assert phones(cast.club) == ["07700 900001", "+44 7700 900002", "07700900033"]
    cast.undo(job)
    assert phones(cast.club) == ["07700 900001", "+44 7700 900002", "07700 900003"]


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_an_export_comes_back_whole(cast, ending):
    numbers = ["07700900001", "+447700900002", "(868) 555-0103 x4", "5550104", "00447700900005", ""]
    for player, number in zip(cast.players("ABCDEF"), numbers, strict=True):
        cast.club.players.filter(pk=player.pk).update(phone=number)
    content = WRITERS[ending](members_table(cast.club))
    if ending == "csv":
        assert b",'07700900001\r\n" in content
    cast.club.players.all().delete()
    cast.imported("members", content)
    assert phones(cast.club) == numbers
