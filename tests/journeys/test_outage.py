"""Tests a browser at a table whose server is killed."""

import pytest
from playwright.sync_api import expect

from tests.faults.tournament import sql
from tests.journeys.people import play_until
from tests.support.sites import FAST, Site


@pytest.fixture
def site(tmp_path):
    """Run a separate site, because the test kills it."""
    with Site(tmp_path, embedded=True, **FAST) as running:
        running.start()
        yield running
    assert "Traceback" not in running.log, running.log


@pytest.mark.slow
def test_both_tabs_reconnect_by_themselves_and_a_card_played_meanwhile_counts_once(site, person):
    ann = person("Ann", phone=True)
    link = ann.host("all-fours", layout=2)
    play_until(lambda: ann.sees(".playable"), ann)
    tricks = len(ann.logged("trick-won"))
    hand, card = ann.hand(), ann.page.locator(".playable").first.get_attribute("data-held")
    ann.page.evaluate("window.neverReloaded = true")
    second_tab = ann.page.context.new_page()
    second_tab.goto(link)
    expect(second_tab.locator("#hand button")).to_have_count(len(hand))

    site.kill("serve")
    expect(ann.page.locator("#connection")).to_have_text("Reconnecting…")
    ann.play(card)
    site.revive("serve")

    expect(ann.page.locator("#connection")).to_have_text("")
    for page in (ann.page, second_tab):
        expect(page.locator("#log .said-trick-won")).to_have_count(tricks + 1)
        expect(page.locator("#hand button")).to_have_count(len(hand) - 1)
    assert ann.hand() == [other for other in hand if other != card]
    assert sql(site, f"SELECT made_by FROM games_move WHERE text = 'play {card}'") == [("guest",)]
    play_until(lambda: len(ann.logged("trick-won")) >= tricks + 2, ann)
    assert ann.page.evaluate("window.neverReloaded")
