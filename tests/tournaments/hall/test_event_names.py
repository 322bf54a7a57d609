"""Naming the next event of a regular night."""

from datetime import date

import pytest

from tournaments.hall.event_names import next_name

HELD = date(2026, 12, 29)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Swiss 29 Dec 2026", "Swiss 5 Jan 2027"),
        ("Tuesday 29th December", "Tuesday 5th January"),
        ("Pairs, December 29, 2026", "Pairs, January 5, 2027"),
        ("2026-12-29 drive", "2027-01-05 drive"),
        ("Drive 29/12/26", "Drive 05/01/27"),
        ("Drive 12/29/2026", "Drive 01/05/2027"),
        ("Drive 29/12", "Drive 05/01"),
        ("3/4 time pairs", "3/4 time pairs 2"),
        ("DEC 2026 CUP", "JAN 2027 CUP"),
        ("Club Night", "Club Night 2"),
        ("Club Night 9", "Club Night 10"),
        ("Week 3 Swiss", "Week 4 Swiss"),
        ("Open 2026", "Open 2026 (2)"),
        ("Open 2026 (2)", "Open 2026 (3)"),
        ("Open 2025", "Open 2026"),
        ("League night 2026/27", "League night 2026/27 (2)"),
        ("Mayfair 31 Feb", "Mayfair 31 Feb 2"),
        ("x" * 80, "x" * 72 + " 2"),
    ],
)
def test_the_date_or_number_in_a_name_moves_on(name, expected):
    assert next_name(name, HELD, HELD, lambda _: False) == expected


def test_a_date_is_never_in_the_past_and_a_name_is_never_repeated():
    assert next_name("Swiss 29 Dec 2026", HELD, date(2027, 1, 26), lambda _: False) == "Swiss 26 Jan 2027"
    assert next_name("Swiss 29 Dec", HELD, HELD, {"Swiss 5 Jan"}.__contains__) == "Swiss 12 Jan"
    assert next_name("Night 1", HELD, HELD, {"Night 2"}.__contains__) == "Night 3"


def test_the_day_on_which_it_was_held_says_whether_the_day_or_the_month_comes_first():
    names = [next_name("3/2/2026", day, day, lambda _: False) for day in (date(2026, 2, 3), date(2026, 3, 2))]
    assert names == ["10/2/2026", "3/9/2026"]
