"""A newcomer plays Irish Don, Phat, Pedro and ten-point Pitch to the end on a phone."""

import json
import random

import pytest
from playwright.sync_api import expect

import engine
from games.history import replays
from tests.engine.positions import deck
from tests.journeys.accessibility import accessibility_faults
from tests.journeys.people import CORNER, play_until
from tests.support.stacked_decks import redeal

pytestmark = pytest.mark.slow

EASY_BOTS = dict.fromkeys(("on your left", "Your partner", "on your right"), "easy")
#: This script returns the cards in hand that lack 44 px each way of their own, on the screen and under no other card.
CRAMPED = """cards => cards.filter(card => {
  const { x, y } = card.getBoundingClientRect();
  const corners = [[3, 3], [43, 3], [3, 43], [43, 43]];
  return corners.some(([across, down]) => !card.contains(document.elementFromPoint(x + across, y + down)));
}).map(card => card.dataset.held)"""


def sit_as_eldest(site, person, preset, cards, **house_rules):
    ann = person("Ann", phone=True, viewport={"width": 360, "height": 640})
    link = ann.host(preset, EASY_BOTS, **house_rules)
    expect(ann.page.locator("#hand button").first).to_be_visible()
    redeal(site, link, cards, dealer=3)
    ann.page.reload()
    expect(ann.page.locator("#prompt")).to_contain_text("Your turn")
    return ann


def tap(player, name):
    player.page.get_by_role("button", name=name, exact=True).tap()


def reason_for(player, card):
    player.card(card).tap(position=CORNER, force=True)
    return player.page.locator("#prompt").text_content()


def play_to_the_end(player):
    play_until(lambda: player.sees("#when-closed"), player)
    expect(player.page.locator("#overlay h2")).to_contain_text("win the game")
    scores = player.page.locator(".score > b").all_text_contents()
    assert player.page.locator(".sums b").all_text_contents() == scores
    assert accessibility_faults(player.page) == []
    return scores


@pytest.mark.parametrize(("preset", "large_cards"), [("irish-don", False), ("phat", True)])
def test_thirteen_cards_each_have_room_for_a_thumb_and_say_what_they_peg(site, person, preset, large_cards):
    ann = sit_as_eldest(site, person, preset, engine.PACK, target=30)
    if large_cards:
        ann.open_menu()
        ann.page.get_by_label("Large cards").tap()
        tap(ann, "Close")
    assert len(ann.hand()) == 13
    assert ann.page.locator("#hand button").evaluate_all(CRAMPED) == []
    expect(ann.page.locator("#call-help")).to_contain_text("The suit that you lead is trumps")
    ann.play("AC")
    expect(ann.card("5D")).to_have_accessible_name("5 of Diamonds, worth 5 points")
    ann.page.get_by_text("What scores", exact=True).tap()
    expect(ann.page.locator("#what-scores").get_by_label("9 of Clubs, worth 18 points")).to_be_visible()
    assert accessibility_faults(ann.page) == []
    ann.page.get_by_text("What scores", exact=True).tap()
    scores = play_to_the_end(ann)
    pegs = [int(text.split()[-1]) for text in ann.page.locator("#overlay .values > span").all_text_contents()]
    assert sum(pegs) == sum(map(int, scores))


def test_pedro_from_the_bid_to_the_check_of_its_draw(site, person):
    others = [" ".join(rank + suit for rank in "6789TJQKA") for suit in "CDS"]
    ann = sit_as_eldest(site, person, "pedro", deck(["AH KH JH TH 5H 5D 2H 3C 2S", *others], dealer=3), target=1)
    for control in ann.page.locator("#calls button").all():
        expect(control).to_be_in_viewport(ratio=1)
        assert min(control.bounding_box()[side] for side in ("width", "height")) >= 44
    assert accessibility_faults(ann.page) == []
    tap(ann, "Bid 14")
    expect(ann.page.get_by_role("button", name="Hearts", exact=True)).to_contain_text("you hold 7")
    assert accessibility_faults(ann.page) == []
    tap(ann, "Hearts")

    expect(ann.page.locator("#prompt")).to_have_text("Your turn: discard 1 card, face up.")
    assert ann.hand() == ["AH", "KH", "JH", "TH", "5H", "5D", "2H"]
    expect(ann.card("5D")).to_have_accessible_name("5 of Diamonds, a trump, worth 5 points")
    expect(ann.page.locator(".seat.bottom")).to_contain_text("Kept 7")
    assert "a card that scores" in reason_for(ann, "5D")
    ann.play("KH")
    expect(ann.page.locator("#thrown")).to_have_text("DiscardedK♥")
    play_to_the_end(ann)
    named = ann.page.locator("#overlay .count .card").evaluate_all("cards => cards.map(card => card.ariaLabel)")
    assert named == [*(f"{rank} of Hearts" for rank in ("Ace", "Jack", 10, 5)), "5 of Diamonds", "2 of Hearts"]
    check_the_deals(ann, "pedro")


def test_ten_point_pitch_with_jokers_a_seat_passed_over_and_a_lost_bid(site, person):
    hands = [
        "AH KH JH JD X1 X2 3H 2C 3C",
        "4C 5C 6C 7C 8C 9C TC JC QC",
        "QH TH 9H 8H 2D 3D 4D 5D 6D",
        "7H 6H 5H 2H 2S 3S 4S 5S 6S",
    ]
    ann = sit_as_eldest(site, person, "pitch-ten", deck(hands, dealer=3, bottom="4H"), target=1)
    assert ann.hand()[:2] == ["X1", "X2"]
    tap(ann, "Bid 10")
    tap(ann, "Hearts")
    expect(ann.page.locator("#prompt")).to_have_text("Your turn: discard 2 cards, face up.")
    assert ann.hand() == ["AH", "KH", "JH", "JD", "X1", "X2", "4H", "3H"]
    expect(ann.card("X2")).to_have_accessible_name("low Joker, worth 1 point")
    for card in ("4H", "KH", "AH"):
        ann.play(card)
    expect(ann.page.locator(".seat.left")).to_contain_text("No trumps")
    expect(ann.page.locator(".score.ours")).to_contain_text("of 10")
    assert accessibility_faults(ann.page) == []
    assert play_to_the_end(ann) == ["−10", "1"]
    expect(ann.page.locator("#overlay .verdict")).to_contain_text("bid 10 and made only 9")
    check_the_deals(ann, "pitch-ten")


def test_a_screen_reader_is_told_of_the_draw_and_a_key_finds_a_joker(site, person):
    others = [" ".join(rank + suit for rank in "23456789T") for suit in "CDS"]
    ann = sit_as_eldest(site, person, "pitch-ten", deck(["AH KH JD X1 X2 3H QC KC AC", *others], dealer=3))
    keyboard, spoken = ann.page.keyboard, ann.page.locator("#spoken")
    tap(ann, "Bid 10")
    tap(ann, "Hearts")
    expect(spoken).to_contain_text("Jack of Diamonds, a trump, worth 1 point; high Joker")
    expect(ann.page.locator(".playable").first).to_be_visible()
    keyboard.press("s")
    expect(spoken).to_contain_text("Ann (guest) kept 6 trumps")
    keyboard.press("w")
    expect(spoken).to_contain_text("The trumps, highest first. Ace of Hearts, worth 1 point. King of Hearts.")
    keyboard.press("x")
    expect(ann.card("X1")).to_be_focused()


def check_the_deals(player, preset):
    """Check the hand that was played, and then that the browser makes other draws as the engine does."""
    page = player.page
    player.press("Replay")
    tap(player, "Check the deal")
    expect(page.locator("#deal-checks")).to_contain_text("The deck gives the cards that were dealt.")

    script = page.locator("script[src*='replay/replay']").get_attribute("src").rsplit("/", 1)[0]
    call = f"async hand => (await import('{script}/deal_check.js')).drawDealCheck(1, ...JSON.parse(hand))"

    def outcome(cards, steps):
        page.evaluate(call, json.dumps([{"move": 0, "deck": " ".join(cards)}, steps]))
        return page.locator("#deal-checks li").nth(1).get_attribute("class")

    rules, chance = engine.preset(preset), random.Random(1)
    # In the pack's own order, few Spades are dealt, so the stock runs out.
    for number, cards in enumerate([list(rules.pack), *(chance.sample(rules.pack, len(rules.pack)) for _ in range(8))]):
        game = engine.new_game(rules, number % 4).deal(cards)
        steps = [replays.reveal_position(game, "ABCD")]
        while game.hand.phase != "play":
            game = game.apply("trumps S" if game.hand.phase == "name-trumps" else chance.choice(game.legal_actions()))
            steps.append(replays.reveal_position(game, "ABCD"))
        assert outcome(cards, steps) == "passed"
    assert outcome([*cards[:36], *reversed(cards[36:])], steps) == "failed"
