"""Tests hints, reviews and the strong bot in a browser, with real workers."""

import re

import pytest
from playwright.sync_api import expect

from tests.engine.positions import deck
from tests.journeys.accessibility import accessibility_faults
from tests.journeys.people import play_until
from tests.support.stacked_decks import two_at_a_table

pytestmark = pytest.mark.slow


def test_a_hint_marks_its_move_and_a_review_finds_the_mistake(site, person):
    ann, bo = person("Ann", phone=True), person("Bo")
    cards = deck(["JH 3H TD 4D 2C 3C", "AH AD 2H 2S 3S 4S"], "8H")
    two_at_a_table(site, ann, bo, "all-fours", cards)
    expect(ann.page.get_by_role("button", name="Hint")).to_be_disabled()
    bo.page.keyboard.press("h")
    expect(bo.page.locator("#hint")).to_contain_text("Stand. With Hearts as trumps, this hand has the A♥ and 2♥.")
    expect(bo.page.locator(".hinted")).to_have_attribute("data-action", "stand")
    expect(ann.page.locator("#log")).to_contain_text("Bo (guest) takes a hint")
    bo.press("Stand")
    expect(bo.page.locator("#hint")).to_be_hidden()
    ann.press("Leave it")
    bo.play("AH")

    expect(ann.card("JH")).to_contain_class("playable")
    ann.press("Hint")
    expect(ann.page.locator(".hinted")).to_have_attribute("data-held", "3H")
    assert not bo.sees("#hint")
    assert accessibility_faults(ann.page) == []
    ann.play("JH")
    expect(bo.page.locator("#log")).to_contain_text("Bo (guest) wins the trick")
    bo.open_menu()
    bo.press("Resign")

    ann.press("Review")
    expect(ann.page.get_by_role("heading", name="Chance of winning")).to_be_visible()
    assert accessibility_faults(ann.page) == []
    ann.page.locator(".lesson", has_text="Better to play the 3♥ than to play the J♥").get_by_role("link").click()
    expect(ann.page).to_have_url(re.compile(r"/games/1/#1\.3$"))
    expect(ann.page.locator("#caption")).to_contain_text("Bo (guest) plays the A♥")
    expect(ann.page.locator("#caption .advice")).to_have_text("Coach: Ann (guest) should play the 3♥")
    expect(ann.page.locator("#open-hands .hinted")).to_have_count(1)
    assert accessibility_faults(ann.page) == []
    ann.page.keyboard.press("ArrowRight")
    expect(ann.page.locator(".advice, .hinted")).to_have_count(0)


def test_the_strong_bot_plays_a_game_and_a_hint_names_the_discards(site, person):
    ann = person("Ann")
    ann.host("all-fours", {"Opponent": "strong"}, layout=2, target=2)
    play_until(lambda: ann.sees("#when-closed"), ann)
    assert "The search failed" not in site.log

    bo = person("Bo", phone=True)
    cards = deck(["AS KS AD 2D 3D 2H", "2C 3C 4C 5C 6C 7C"], "9H 8C QS 9C JS TC AH 9S")
    two_at_a_table(site, ann, bo, "all-fours", cards)
    bo.press("Beg")
    ann.press("Run the cards")
    expect(ann.page.locator(".pickable")).to_have_count(9)
    ann.press("Hint")
    expect(ann.page.locator(".hinted")).to_have_count(3)
    assert set(ann.page.locator(".hinted").evaluate_all("all => all.map(card => card.dataset.held)")) == {
        "2D",
        "3D",
        "2H",
    }
