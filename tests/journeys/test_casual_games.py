import pytest
from playwright.sync_api import expect

import engine
from tests.journeys.people import CORNER, Person, play_until


@pytest.fixture(scope="module")
def player(chromium, site):
    ann = Person(chromium, site, "Ann Lee", phone=True).sign_up()
    yield ann
    ann.page.context.close()
    assert ann.faults == []


def start(host, preset, seats=None):
    host.page.goto(f"/play/?preset={preset}")
    for label, choice in (seats or {}).items():
        host.page.get_by_label(label).select_option(choice)
    host.press("Start the game")


@pytest.mark.parametrize("preset", engine.PRESETS)
def test_a_hand_of_each_preset_on_a_phone(player, preset):
    start(player, preset)
    log = player.page.locator("#log")
    play_until(lambda: log.locator(".trick-won ~ :is(.hand-ended, .game-won)").count(), player)
    assert log.get_by_text("Ann Lee plays the").count() >= 6
    assert player.page.evaluate("document.documentElement.scrollWidth") == 360
    if engine.preset(preset).players == 4:
        next_to_play = player.page.locator(".seat.right" if "trinidad" in preset else ".seat.left")
        assert "Kit (bot)" in next_to_play.text_content()


def test_a_card_that_cannot_be_played_says_why(player):
    def barred():
        if player.sees("#when-closed"):
            start(player, "nine-card-don")
        return player.sees(".barred")

    start(player, "nine-card-don")
    play_until(barred, player)
    held = player.hand()
    player.page.locator(".barred").first.tap(position=CORNER, force=True)
    expect(player.page.locator("#prompt")).to_contain_text("You must follow")
    assert player.hand() == held


def test_the_form_follows_the_game_chosen(player):
    player.page.goto("/play/")
    player.choose_game("setback")
    player.page.get_by_text("House rules").click()
    expect(player.page.get_by_label("Your partner")).to_be_visible()
    expect(player.page.get_by_label("Lowest bid")).to_have_value("2")
    expect(player.page.get_by_label("After a run")).to_have_count(0)
    player.fill("Points to win a game", "21")
    player.page.get_by_label("Three").check()
    expect(player.page.get_by_label("Your partner")).to_have_count(0)
    player.press("Start the game")
    expect(player.page.locator(".score")).to_have_count(3)
    expect(player.page.locator("#scores")).to_contain_text("to 21")


def test_a_friend_joins_by_link_and_a_visitor_watches(person):
    ann, bo, visitor = person("Ann Lee", reduced_motion="no-preference").sign_up(), person("Bo King"), person("Vi")
    start(ann, "partnership", {"Your partner": "open", "on your left": "open"})
    link = ann.page.get_by_label("Link to this table").input_value()
    bo.sign_up().page.goto(link)
    visitor.page.goto(link)
    bo.page.locator("#sheet li", has_text="with Ann Lee").get_by_role("button", name="Sit here").click()
    expect(ann.page.get_by_role("button", name="Seat a bot")).to_have_count(1)
    ann.press("Seat a bot")

    play_until(lambda: visitor.page.locator("#log .trick-won").count(), ann, bo)
    expect(ann.page.locator(".seat.top")).to_contain_text("Bo King")
    assert visitor.hand() == []
    bo.press("End this game")
    expect(ann.page.locator("#sheet")).to_contain_text("Bo King ended the game.")
