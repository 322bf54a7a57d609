"""Tests today's deals, and a club's weekly deals, on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.journeys.people import play_until
from tests.support.services import eventually


@pytest.mark.slow
def test_a_guest_tries_todays_deals_signs_up_and_starts_a_clubs_weekly_deals(site, person):
    ann = person("Ann Lee", phone=True, permissions=["clipboard-read", "clipboard-write"])
    page = ann.page
    page.goto("/")
    ann.press("Play today’s deals")
    play_until(lambda: ann.sees("#when-closed"), ann)
    ann.press("See your matchpoints")
    expect(page.get_by_text("Someone with a second account")).to_be_visible()
    ann.press("About today’s deals")
    page.wait_for_url("/today/")
    eventually(lambda: page.reload() and ann.sees("[data-chat]"))
    share = page.locator(".figures b").inner_text()
    ann.press("Copy for a chat")
    expect(page.get_by_text("Copied. Paste it into your chat.")).to_be_visible()
    line = page.evaluate("navigator.clipboard.readText()")
    assert re.fullmatch(rf"All Fours, \d+ \w+: {share} [●◐○]+ · unranked http\S+/today/", line)
    assert accessibility_faults(page) == []

    ann.sign_up()
    expect(page.get_by_text("so you are not ranked on them")).to_be_visible()
    expect(page.get_by_text("Your streak is 1 day")).to_be_visible()
    ann.press("Result")
    ann.press("Standings and deals")
    expect(page.get_by_text("You are not ranked.")).to_be_visible()
    expect(page.get_by_role("rowheader", name="Strong bot")).to_be_visible()

    page.goto("/")
    ann.press("Found a club")
    ann.fill("Name of the club", "Monday Club")
    ann.press("Found the club")
    ann.tab("Settings")
    page.get_by_role("link", name="Weekly deals").click()
    ann.press("Turn on the weekly deals")
    assert accessibility_faults(page) == []
    ann.tab("Home")
    ann.press("Play this week’s deals")
    expect(page.locator("#hand button").nth(5)).to_be_visible()
