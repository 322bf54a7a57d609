"""A real browser at a table whose server is killed."""

import pytest
from playwright.sync_api import expect

from tests.faults.tournament import sql
from tests.journeys.people import play_until
from tests.support.sites import Site


@pytest.fixture
def site(tmp_path):
    """Its own, since it is to be killed."""
    with Site(tmp_path, embedded=True, ALLFOURS_PACE="0.02") as running:
        running.start()
        yield running
    assert "Traceback" not in running.log, running.log


@pytest.mark.slow
def test_a_page_comes_back_by_itself_and_a_card_played_meanwhile_counts_once(site, person):
    ann = person("Ann", phone=True)
    ann.host("all-fours", layout=2)
    play_until(lambda: ann.sees(".playable"), ann)
    tricks = len(ann.logged("trick-won"))
    hand, card = ann.hand(), ann.page.locator(".playable").first.get_attribute("data-held")
    ann.page.evaluate("window.neverReloaded = true")

    site.kill("serve")
    expect(ann.page.locator("#connection")).to_have_text("Reconnecting…")
    ann.play(card)
    site.revive("serve")

    expect(ann.page.locator("#connection")).to_have_text("")
    expect(ann.page.locator("#log .said-trick-won")).to_have_count(tricks + 1)
    assert ann.hand() == [each for each in hand if each != card]
    assert sql(site, f"SELECT made_by FROM games_move WHERE text = 'play {card}'") == [("guest",)]
    play_until(lambda: len(ann.logged("trick-won")) >= tricks + 2, ann)
    assert ann.page.evaluate("window.neverReloaded")
