"""Tests that a guest is unranked, and that signing in never ranks anyone on deals that they saw as a guest."""

import pytest

from games.daily import streaks
from games.daily.schedules import Schedule
from games.models import Contender
from tests.games.daily.scenes import play_deals, standings_of, try_as_guest
from tests.games.duplicate.scenes import play
from tests.support.pages import Page


def test_a_guest_gets_a_share_and_changes_nobody_elses(cast):
    play_deals(cast, cast.member)
    browser, table = try_as_guest(cast)
    cast.tasks.run()
    rows = standings_of(table)
    assert (rows["Guest"].place, rows["Guest"].possible, rows["Member"].possible) == (None, 8, 6)
    assert "· unranked" in browser.get("/today/").text
    assert "Guest" not in Page(cast, cast.member, table.deal_set.get_absolute_url()).text


def test_a_guest_who_signs_in_goes_on_unranked_from_any_device_and_is_ranked_the_next_day(cast, set_clock):
    browser, table = try_as_guest(cast, deals=1)
    browser.force_login(cast.member)
    browser.logout()
    assert cast.browser(cast.member).post("/today/").url == table.get_absolute_url()
    play(cast, table)
    assert not Contender.objects.get(bot="").ranked
    assert streaks.count_streak(Schedule(), cast.member) == 1
    set_clock(2)
    assert standings_of(play_deals(cast, cast.member, deals=0))["Member"].place


@pytest.mark.parametrize(
    ("steps", "is_ranked"),
    [
        ([("account", 1), ("guest", 2)], False),
        ([("guest", 0), ("account", 2)], False),
        ([("account", 2), ("guest", 2)], True),
        ([("account", 1), ("guest", 0)], True),
    ],
)
def test_an_account_loses_its_place_only_if_its_guest_saw_a_deal_first(cast, steps, is_ranked):
    for who, deals in steps:
        if who == "guest":
            browser, table = try_as_guest(cast, deals)
        else:
            play_deals(cast, cast.member, deals)
    browser.force_login(cast.member)
    assert (standings_of(table)["Member"].place is not None) == is_ranked
