"""The scorepad on a phone, in the games that are scored by their cards."""

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.journeys.lan.test_scorepad import phone_of

pytestmark = pytest.mark.slow

US, THEM = 0, 1


def pad_for(hall, person, preset, **plan):
    plan = {"name": "Cup", "format": "knockout", "preset": preset} | plan
    event = hall.api("POST", f"/clubs/{hall.slug}/competitions", **plan)["id"]
    players = [hall.player(name) for name in ("Ann Lee", "Cy Moss", "Bo King", "Di Nash")]
    for seed, pair in enumerate((players[:2], players[2:]), 1):
        hall.api("POST", f"/competitions/{event}/entries", players=pair, seed=seed)
    hall.api("POST", f"/competitions/{event}/start")
    return phone_of(person, hall, players[0])


def press(pad, row, side):
    pad.page.get_by_role("group", name=row).get_by_role("button").nth(side).press("Enter")


def took(pad, side, *keys):
    for key in keys:
        pad.page.locator(f"[name='counter:{key}'][value='{side}']").tap()


def check_the_page(pad):
    assert pad.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert accessibility_faults(pad.page) == []


def submit(pad, score):
    pad.choose("Submit the result")
    expect(pad.page.locator("#next")).to_contain_text(score)


def test_pedro(hall, person):
    pad = pad_for(hall, person, "pedro", house_rules={"target": 20})
    took(pad, THEM, "off", "2")
    pad.count(bidder=US, bid=10)
    pad.says("Say who took each card that scores")
    press(pad, "All the rest", US)
    pad.choose("Count the hand")
    pad.shows("−10", 6)
    pad.says("bid 10, Set back −10")
    took(pad, THEM, "A")
    check_the_page(pad)
    press(pad, "All the rest", THEM)
    pad.count(bidder=THEM, bid=14)
    submit(pad, "20 to −10")


def test_ten_point_pitch(hall, person):
    pad = pad_for(hall, person, "pitch-ten", house_rules={"target": 12})
    took(pad, "", "X2")
    took(pad, THEM, "3")
    press(pad, "All the rest", US)
    pad.count(bidder=US, bid=6)
    pad.shows(6, 3)
    expect(pad.page.locator("#lines")).to_contain_text(
        "took Ace, Jack, Off Jack, High Joker, Ten, Two; Bo & Di took Three"
    )
    check_the_page(pad)
    press(pad, "All the rest", US)
    pad.count(bidder=US, bid=10)
    submit(pad, "12–3")


def test_phat_carries_a_tied_muck(hall, person):
    pad = pad_for(hall, person, "phat", house_rules={"target": 30})
    press(pad, "Trump Nine +18", US)
    press(pad, "Other Five +5", THEM)
    pad.choose("Count the hand")  # Nobody has said who won the muck, so nothing is carried.
    expect(pad.page.locator("#count:invalid #muck")).to_have_text("+8")
    pad.page.get_by_label("Tied").check()
    pad.choose("Count the hand")
    pad.says("The muck was tied, and is carried")
    expect(pad.page.locator("#muck")).to_have_text("+16")
    check_the_page(pad)
    pad.count(game=US)
    submit(pad, "34–5")


def test_irish_don_pegs_each_card_once_in_a_hand(hall, person):
    pad, questions = pad_for(hall, person, "irish-don", house_rules={"target": 20}), []
    pad.page.on("dialog", lambda dialog: questions.append(dialog.message))
    press(pad, "Other Nine +9", THEM)
    press(pad, "Trump Five +10", US)
    press(pad, "Trump Five +10", US)
    pad.says("That card has already been pegged in this hand.")
    expect(pad.page.locator(".pegged > span")).to_have_text(["Trump Five +10"])
    check_the_page(pad)
    pad.choose("Finish the hand")
    pad.says("Hand finished")
    expect(pad.page.locator(".pegged")).to_have_count(0)
    pad.page.locator("#undo").press("Enter")
    expect(pad.page.locator(".pegged > span")).to_have_text(["Trump Five +10"])
    pad.page.locator("#count-hand").press("Enter")
    pad.says("Hand finished")
    assert questions[0].startswith("Still to peg: Trump Ace, Trump King, Trump Queen, Trump Jack, Trump Nine, Other")
    press(pad, "Trump Five +10", US)
    submit(pad, "20–9")

    pad = pad_for(hall, person, "irish-don", hands=1)
    press(pad, "Trump Ace +4", US)
    pad.choose("Count hand 1 of 1")
    submit(pad, "4–0")
