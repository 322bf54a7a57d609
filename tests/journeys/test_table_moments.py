"""Tests rare hands, dealt from stacked decks, and checks each state of the table for accessibility faults."""

import pytest
from playwright.sync_api import expect

from tests.engine.positions import deck
from tests.engine.test_scoring import JACK_HUNG
from tests.journeys.accessibility import accessibility_faults
from tests.support.stacked_decks import two_at_a_table, with_runs

pytestmark = pytest.mark.slow

#: This script records animations, sounds and the hang jack banner, which are too brief to catch with a locator.
WATCHER = """
  window.seen = [];
  const animate = Element.prototype.animate;
  Element.prototype.animate = function (...how) {
    seen.push(this.closest("[id]:not(main)").id);
    return animate.apply(this, how);
  };
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (when) { seen.push("sound"); start.call(this, when); };
  new MutationObserver(() => {
    const moment = document.querySelector(".hang-jack");
    if (moment) seen.push(moment.textContent);
  }).observe(document, { subtree: true, childList: true });
"""


def test_five_runs_give_21_cards_and_both_pick_their_discards_at_once(site, person):
    ann, bo = person("Ann", phone=True, color_scheme="dark"), person("Bo", reduced_motion="no-preference")
    two_at_a_table(site, ann, bo, "all-fours", with_runs("2H", "3H", "4H", "5H", "7H", "2S"), WATCHER)
    bo.press("Beg")
    expect(bo.page.locator("#hand button")).to_have_count(6)
    bo.page.evaluate("seen.length = 0")
    ann.press("Run the cards")
    for player in (ann, bo):
        expect(player.page.locator(".pickable")).to_have_count(21)
    seen = bo.page.evaluate("seen")
    assert (seen.count("trumps"), seen.count("hand"), seen.count("effects")) == (5, 15, 4 * 6 + 3)
    assert ann.page.evaluate("seen") == []

    # Bo discards first, so Ann's picks must wait in her browser, and survive a reload.
    kept = ann.hand()[15:]
    for card in ann.hand()[:15]:
        box = ann.card(card).bounding_box()
        assert box["x"] + 44 <= 360
        assert box["y"] + 44 <= 700
        ann.touch(card)
    assert accessibility_faults(ann.page) == []
    ann.page.get_by_role("button", name="Discard 15 cards").dblclick()
    ann.page.reload()
    expect(ann.page.locator("#prompt")).to_have_text("Bo (guest) to discard…")
    assert (len(ann.hand()), bo.logged("discarded")) == (21, [])
    while not bo.sees("[data-settle]:enabled"):
        bo.take_turn()
    bo.press("Discard 15 cards")
    expect(bo.page.locator(".playable")).to_have_count(6)
    expect(ann.page.locator("#hand button")).to_have_count(6)
    assert ann.hand() == kept


def test_a_hang_jack_its_count_and_its_replay(site, person):
    ann, bo = person("Ann", phone=True), person("Bo", reduced_motion="no-preference", color_scheme="dark")
    link = two_at_a_table(site, ann, bo, "trinidad", deck(*JACK_HUNG[0]), WATCHER, target=5)
    faults = []
    bo.open_menu()
    for choice in ("Sound", "Four-colour pack"):
        bo.page.get_by_label(choice).check()
    colours = bo.page.locator(".card").evaluate_all("cards => cards.map(card => getComputedStyle(card).color)")
    assert len(set(colours)) == 2, "Hearts and Diamonds differ"
    faults += accessibility_faults(bo.page)
    bo.press("Stand")
    bo.play("JH")

    # One tap only lifts a card.
    expect(ann.card("AH")).to_have_class("playable")
    ann.touch("AH")
    expect(ann.page.locator("#prompt")).to_have_text("Tap again to play the Ace of Hearts.")
    assert "AH" in ann.hand()
    ann.page.locator("h1").tap()
    expect(ann.page.locator(".lifted")).to_have_count(0)
    bo.page.evaluate("seen.length = 0")
    ann.play("AH")
    expect(ann.page.locator(".playable")).to_have_count(5)
    expect(bo.page.locator("#trick > *")).to_have_count(0)
    ann.press("Last trick")
    expect(ann.page.locator("#looked-back")).to_contain_text("Won by Ann")
    faults += accessibility_faults(ann.page)
    ann.press("Last trick")
    assert ann.page.evaluate("seen")[0].endswith("Hang jack!Ann (guest) hangs Bo (guest)’s Jack")
    seen = bo.page.evaluate("seen")
    assert (seen.count("trick"), "sound" in seen) == (3, True), "a card arrives, and two are gathered"

    for rank in "23456":
        for player, suit in ((ann, "C"), (bo, "D")):
            player.play(rank + suit)
    expect(ann.page.locator("#overlay .count strong")).to_have_text(["High", "Low", "Hang jack", "Game"])
    expect(ann.page.locator("#overlay .count i")).to_have_text(["You", "Bo", "You", "You"])
    expect(ann.page.locator("#overlay .count small").last).to_contain_text("5 pips to 0")
    faults += accessibility_faults(ann.page)

    ann.press("Replay")
    expect(ann.page.locator("#caption")).not_to_be_empty()
    for _ in range(3):
        ann.press("Next move")
    expect(ann.page.locator("#caption")).to_contain_text("hangs Bo (guest)’s Jack")
    faults += accessibility_faults(ann.page)
    bo.page.goto(ann.page.url)
    expect(bo.page.locator("#open-hands .card")).to_have_count(10)
    with bo.page.expect_download() as download:
        bo.press("Download the record")
    assert download.value.url == f"{link}games/1.json"
    assert faults + accessibility_faults(bo.page) == []
