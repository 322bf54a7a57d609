"""A match's box says how the match stands, and its reused markup never shows another match's or reader's values."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from django.template import Context, Template
from django.utils import timezone
from django.utils.html import strip_tags

from tournaments.competitions.snapshots import EntrySnapshot, MatchSnapshot, SideSnapshot
from tournaments.models import User

EVENING = datetime(2026, 7, 1, 19, tzinfo=UTC)
SCORER = SimpleNamespace(has=lambda power: power.name == "SCORE")


def side(number, name, **changes):
    entry = EntrySnapshot(number, name, number, 0, None, False)
    return replace(SideSnapshot(entry, None, name, "", None, False, None, None, None), **changes)


def render(context=None, sides=None, **changes):
    sides = sides or [side(1, "Ann"), side(2, "Bo")]
    match = MatchSnapshot(7, 1, 0, "", 1, "Round 1", "ready", "", None, False, None, None, None, False, sides)
    match = replace(match, entries=[each.entry for each in sides], **changes)
    values = {"match": match, "tab": SimpleNamespace(stage=None), "watch_links": {}} | (context or {})
    return Template("{% load match_boxes %}{% match_box match %}").render(Context(values))


def words(*arguments, **changes):
    return " ".join(strip_tags(render(*arguments, **changes).replace("<", " <")).split())


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({}, "To play"),
        ({"online": True}, "Online"),
        ({"postponed": True, "starts_at": EVENING}, "Postponed"),
        ({"starts_at": EVENING}, "1 Jul, 19:00"),
        ({"state": "playing"}, "In play"),
        ({"state": "disputed"}, "Disputed"),
        ({"state": "void"}, "Called off"),
    ],
)
def test_the_status(changes, status):
    assert words(**changes) == f"Ann Bo {status}"


def test_a_finished_match_shows_its_score_or_who_was_absent():
    played = [side(1, "Ann", games=2), side(2, "Bo", games=1)]
    assert words(sides=played, state="done") == "Ann 2 Bo 1"
    assert re.findall(r'class="side won"[^>]*data-entry="(\d)"', render(sides=played, state="done", winner_id=1)) == [
        "1"
    ]
    absent = [side(1, "Ann", absence="no-show"), side(2, "Bo", absence="no-show", came_alone=played[1].entry)]
    assert words(sides=absent, state="done") == "Ann absent Bo one absent"


def test_the_same_match_is_shown_afresh_to_each_kind_of_reader():
    assert words({"access": SCORER}) == "Ann Bo To play Enter result"
    assert words({"access": SCORER}, state="disputed") == "Ann Bo Disputed Settle"
    assert words({"watch_links": {7: "/tables/abc/"}}) == "Ann Bo To play Watch"
    assert words({"tab": SimpleNamespace(stage=1)}) == "1 Ann 2 Bo To play"
    assert words({"is_draft": True, "access": SCORER}) == "Ann Bo"
    assert words() == "Ann Bo To play"


def test_the_same_time_is_shown_afresh_in_each_time_zone():
    with timezone.override("Europe/London"):
        assert words(starts_at=EVENING) == "Ann Bo 1 Jul, 20:00"
        assert words(starts_at=EVENING, online=True) == "Ann Bo 1 Jul, 20:00 BST"
        reader = User(time_zone="America/Port_of_Spain")
        assert words({"user": reader}, starts_at=EVENING, online=True) == "Ann Bo 1 Jul, 15:00 AST"


def test_a_name_stays_text():
    assert "<span>&lt;b&gt;Ann</span>" in render(sides=[side(1, "<b>Ann"), side(2, "Bo")])
