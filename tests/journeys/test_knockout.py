"""A club runs a knockout from nothing: live, on paper and against a bot."""

import re

import pytest
from playwright.sync_api import expect

from tests.journeys.events import create_event
from tests.journeys.people import play_until


def found_club(olive):
    olive.press("Found a club")
    olive.fill("Name of the club", "Red Lion")
    olive.page.get_by_label("I play too").uncheck()
    olive.press("Found the club")
    olive.press("Add players")
    olive.fill("Names", "Ann Lee\nBo King\nCy Dunn")
    olive.press("Add players")
    olive.fill("Names", "Robo Rita")
    olive.page.get_by_text("Bots and starting ratings").click()
    olive.page.get_by_label("They are").select_option("club")
    olive.press("Add players")
    expect(olive.page.locator("#players li")).to_have_count(4)


def invitation(olive, name):
    olive.tab("Players")
    olive.press(f"Invite {name}")
    return olive.page.get_by_label("Invitation link").input_value()


def draw_knockout(olive):
    create_event(olive, "A knockout", "Winter Cup", {"Game": "seven-up", "Points to win a game": 4, "Online": True})
    expect(olive.page.get_by_text("Seven Up to 4")).to_be_visible()
    olive.press("Tick everyone")
    olive.press("Enter them")
    olive.press("Seeding")
    olive.fill("Ann Lee", "1")
    olive.fill("Bo King", "4")
    olive.press("Save")
    olive.press("Make the draw")
    expect(olive.page.get_by_text("Cy Dunn cannot play online")).to_be_visible()
    olive.press("Publish")


@pytest.mark.slow
def test_a_knockout_of_four(person):
    olive = person("Olive Organiser", phone=True).sign_up()
    found_club(olive)
    ann = person("Ann Lee").sign_up(invitation(olive, "Ann Lee"))
    bo = person("Bo King", phone=True).sign_up(invitation(olive, "Bo King"))
    draw_knockout(olive)

    # A visitor leaves the bracket open from here on, and never reloads it.
    visitor = person("Visitor")
    visitor.page.goto(olive.page.url)
    visitor.page.evaluate("window.neverReloaded = true")
    semi, _, final = visitor.page.locator(".match").all()

    # The players have been on the club's page since they joined, and Play comes to them.
    ann.press("Play")
    expect(ann.page.get_by_text("Not here yet")).to_be_visible()
    bo.press("Play")
    for player in (ann, bo):
        expect(player.page.locator("#hand button")).to_have_count(6)
    assert not set(ann.hand()) & set(bo.hand())
    expect(semi).to_contain_text("In play")

    held = bo.hand()
    bo.page.reload()
    expect(bo.page.locator("#hand button")).to_have_count(6)
    assert bo.hand() == held

    play_until(lambda: ann.sees("#when-closed") and bo.sees("#when-closed"), ann, bo)
    winner = ann if "The match goes to Ann Lee" in ann.page.locator("#overlay").inner_text() else bo
    expect(bo.page.locator("#overlay")).to_contain_text(f"{winner.name} wins the game")
    expect(final).to_contain_text(winner.name)

    # The other semi-final comes in from paper, on a phone.
    olive.page.locator(".match", has_text="Cy Dunn").get_by_role("link", name="Enter result").click()
    olive.page.get_by_label("Robo Rita won").check()
    olive.press("Save the result")
    expect(final).to_contain_text("Robo Rita")

    winner.press("Back to the event")
    winner.press("Play")
    play_until(lambda: winner.sees("#when-closed"), winner)
    champion = re.search(r"The match goes to (.+)\.", winner.page.locator("#overlay").inner_text())[1]
    assert champion in (winner.name, "Robo Rita")
    expect(visitor.page.locator(".champion")).to_contain_text(champion)
    assert visitor.page.evaluate("window.neverReloaded")

    visitor.press("See the ratings")
    visitor.press("Show bots")
    # Each semi-final moves 17.5 points, and the final, between equals in their second game, 16.7.
    rows = visitor.page.locator("tbody tr")
    expect(rows.locator("b")).to_have_text(["1534", "1501", "1483", "1483"])
    expect(rows.first).to_contain_text(champion)
