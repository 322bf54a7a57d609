"""Tests casual games in a browser: hosting, joining, chat, rematches, clocks and refereeing."""

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.journeys.people import play_until
from tests.support.stacked_decks import run_out_of_time


def test_the_form_follows_the_game_chosen(person):
    player = person("Ann Lee", phone=True)
    player.page.goto("/play/")
    player.fill("Your name", "Ann")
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
    expect(player.page.locator(".seat.bottom")).to_contain_text("Ann (guest)")


def test_people_meet_in_the_lobby_play_chat_resign_and_have_a_rematch(person):
    ann, bo, vi = person("Ann Lee").sign_up(), person("Bo", phone=True), person("Vi")
    ann.page.goto("/lobby/")
    ann.press("Host a table")
    ann.choose_game("partnership")
    ann.page.get_by_label("Show in the lobby").check()
    ann.press("Start the game")
    expect(ann.page.locator("[data-seat='0'] .dot.on")).to_be_visible()

    bo.page.goto("/lobby/")
    listing = bo.page.get_by_role("link", name="3 seats free")
    bo.join_as_guest(listing.get_attribute("href"))
    bo.page.locator("[data-seat='1']").get_by_role("button", name="Move here").click()
    expect(ann.page.locator("[data-seat='1']")).to_contain_text("Bo (guest)")
    bo.page.locator("[data-seat='2']").get_by_role("button", name="Move here").click()
    expect(ann.page.locator("[data-seat='2']")).to_contain_text("Bo (guest)")
    assert accessibility_faults(bo.page) == []
    ann.press("Fill with bots and start")
    expect(ann.page.locator(".seat.top")).to_contain_text("Bo (guest)")
    vi.page.goto("/lobby/")
    vi.page.get_by_role("link", name="Ann Lee & Bo (guest) v").click()
    play_until(lambda: vi.logged("trick-won"), ann, bo)
    assert vi.hand() == []

    ann.press("Chat")
    ann.fill("Message", "<b>Lead trumps</b>")
    ann.press("Send")
    expect(bo.page.locator(".bubble")).to_have_text("<b>Lead trumps</b>")
    bo.press("Chat, with new messages")
    assert accessibility_faults(bo.page) == []
    bo.page.get_by_label("Mute chat").check()
    expect(bo.page.locator("#chat li")).to_be_hidden()
    bo.press("Table")
    bo.press("Resign")
    expect(ann.page.locator("#notice")).to_contain_text("Bo (guest) wants to resign.")
    ann.page.locator("#notice").get_by_role("button", name="Resign").click()
    expect(vi.page.locator("#overlay")).to_contain_text("win the game by resignation")

    bo.press("Rematch")
    ann.press("Join the rematch")
    expect(ann.page.locator("#hand button").nth(5)).to_be_visible()
    bo.open_menu()
    bo.press("Leave the table")
    expect(bo.page.get_by_role("heading", name="Your last games")).to_be_visible()
    expect(ann.page.locator(".seat.top")).to_contain_text("Max (bot)")


@pytest.mark.slow
def test_a_clock_runs_out_and_an_organiser_steps_in(site, person):
    olive = person("Olive Organiser").sign_up()
    olive.press("Found a club")
    olive.fill("Name of the club", "Clock House")
    olive.press("Found the club")
    olive.page.wait_for_url("/clubs/*/")
    club = olive.page.url
    olive.tab("Members")
    ann = person("Ann Lee", phone=True).sign_up(olive.page.locator(".share input").input_value())
    ann.page.goto(f"{club}play/?preset=pitch&pitch-target=999")
    ann.page.get_by_label("Clock").select_option("10+30")
    ann.press("Start the game")
    expect(ann.page.locator(".seat.bottom .clock")).to_contain_text("+ 0:30")
    table = ann.page.url

    run_out_of_time(site, table)
    expect(ann.page.locator("#notice")).to_contain_text("a bot moved for you")
    assert accessibility_faults(ann.page) == []
    olive.page.goto(f"{table}referee/")
    olive.press("Pause the table")
    expect(ann.page.locator(".table-notice")).to_contain_text(["An organiser has paused", "a bot moved for you"])
    expect(ann.page.locator(".clock, .playable, [data-action]")).to_have_count(0)
    olive.press("Resume play")

    # Before a second time-out, the server checks that the page is still there.
    expect(ann.page.locator(".seat.bottom .clock")).to_be_visible()
    run_out_of_time(site, table)
    expect(ann.page.locator("#notice")).to_contain_text("A bot is playing your cards")
    ann.press("I am back")
    expect(ann.page.locator("#notice")).to_be_hidden()

    olive.page.goto(club)
    ann.open_menu()
    ann.press("Flag this game for an organiser")
    ann.fill("What happened?", "The bot is too lucky.")
    assert accessibility_faults(ann.page) == []
    ann.press("Tell the organisers")
    ann.press("Back to the table")
    olive.page.goto(f"{table}referee/")
    expect(olive.page.locator("#flags")).to_contain_text("The bot is too lucky.")
    olive.press("Award it to Ann Lee")
    expect(ann.page.locator("#overlay")).to_contain_text("Ann Lee wins the game by an organiser’s decision")
