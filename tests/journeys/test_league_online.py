"""Two people in different time zones set up an online league and agree a match's time, in real browsers."""

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults


@pytest.mark.slow
def test_a_season_is_set_up_and_each_side_sees_a_proposed_time_in_its_own_zone(person):
    ann = person("Ann Lee", timezone_id="America/Port_of_Spain").sign_up()
    ann.press("Found a club")
    ann.fill("Name of the club", "Two Shores")
    ann.press("Found the club")
    ann.tab("Members")
    bo = person("Bo King", phone=True, timezone_id="Asia/Tokyo").sign_up(ann.page.locator(".share input").input_value())

    ann.tab("Leagues")
    ann.press("New season")
    for label, text in (("League", "Ocean League"), ("Season", "2090"), ("Starts on or after", "2090-01-03")):
        ann.fill(label, text)
    for choice in ("Players", "Online"):
        ann.page.get_by_label(choice, exact=True).check()
    ann.press("Go on to the divisions")
    ann.fill("Players in Division 1", "Ann Lee\nbo king")
    faults = accessibility_faults(ann.page)
    ann.press("Save, and see the fixtures")
    expect(ann.page.get_by_text("2 weeks")).to_be_visible()
    faults += accessibility_faults(ann.page)
    ann.press("Publish the fixtures")

    for player in (ann, bo):
        player.page.goto("/my-matches/")
        # A time that is agreed before the sweep sends this notice would be announced as part of the new fixture.
        expect(player.page.locator("#notices")).to_contain_text("a new fixture")
        player.page.locator("#agenda a").first.click()
        player.press("Arrange a time")
    ann.fill("A time that suits you", "2090-01-05T19:00")
    ann.press("Send to the other side")
    offer = bo.page.locator("#times li")
    expect(offer).to_contain_text("6 Jan 2090, 08:00")
    faults += accessibility_faults(bo.page)
    bo.press("Accept")
    expect(ann.page.locator(".scoreboard strong")).to_contain_text("5 Jan 2090, 19:00 AST")
    bo.page.goto("/my-matches/")
    expect(bo.page.locator("#notices")).to_contain_text("now set for Fri 6 Jan 2090, 08:00 JST")
    expect(bo.page.locator("#agenda")).to_contain_text("Fri 6 Jan 2090, 08:00 JST")

    reader = person("Reader", java_script_enabled=False)
    reader.page.goto(ann.page.url.split("/matches/")[0] + "/clubs/two-shores/leagues/")
    reader.page.get_by_role("link", name="2090").click()
    expect(reader.page.locator("tbody tr")).to_have_count(2)
    reader.press("Fixtures")
    expect(reader.page.locator(".fixture").first).to_contain_text("19:00 AST")
    assert faults == []
