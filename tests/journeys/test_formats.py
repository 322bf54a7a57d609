"""A Swiss and a team league with its own fixtures, run from their pages."""

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.journeys.events import begin_event
from tests.journeys.test_knockout import invitation


def club_with(olive, names):
    olive.sign_up().press("Found a club")
    olive.fill("Name of the club", "The Bull")
    olive.page.get_by_label("I play too").uncheck()
    olive.press("Found the club")
    olive.press("Add players")
    olive.fill("Names", "\n".join(names))
    olive.press("Add players")
    return olive


def open_match(person, *names):
    card = person.page.locator(".match")
    for name in names:
        card = card.filter(has_text=name)
    card.locator(".sides").click()


def won(person, name, button):
    person.page.get_by_label(f"{name} won").check()
    person.press(button)


def view(person, name):
    person.page.get_by_role("navigation", name="Views of the event").get_by_role("link", name=name, exact=True).click()


@pytest.mark.slow
def test_a_swiss_with_a_dispute_a_walkover_and_a_correction(person):
    olive = club_with(person("Olive", phone=True), ["Ann", "Bo", "Cy", "Di"])
    ann, bo = (person(name, phone=True).sign_up(invitation(olive, name)) for name in ("Ann", "Bo"))
    begin_event(olive, "Something else", "Friday Swiss")
    expect(olive.page.get_by_label("Rounds", exact=True)).to_be_hidden()
    olive.page.get_by_label("Format").select_option("swiss")
    olive.fill("Rounds", "2")
    olive.press("Create and take entries")
    event = olive.page.url

    ann.page.goto(event)
    ann.press("Enter")
    olive.page.reload()
    olive.press("Tick everyone")
    olive.press("Enter them")
    olive.press("Make the draw")
    olive.page.get_by_text("Swap two entries").click()
    olive.page.get_by_label("Swap", exact=True).select_option(label="Bo")
    olive.page.get_by_label("With").select_option(label="Cy")
    olive.press("Swap them")
    assert accessibility_faults(olive.page) == []
    olive.press("Publish")

    # The players disagree, and the organiser settles it.
    for player in (ann, bo):
        player.page.goto("/")
        player.page.get_by_role("link", name="Ann v Bo").click()
    won(ann, "Ann", "Send the report")
    expect(bo.page.get_by_role("button", name="Confirm")).to_be_visible()
    won(bo, "Bo", "Send the report")
    expect(ann.page.get_by_text("The reports differ")).to_be_visible()
    assert accessibility_faults(ann.page) == []
    olive.press("Settle")
    olive.page.locator("form", has_text="From Ann").get_by_role("button", name="Accept").click()

    open_match(olive, "Cy", "Di")
    olive.page.get_by_text("A walkover, or a double forfeit").click()
    olive.page.get_by_role("checkbox", name="Di").check()
    olive.press("Record the absence")
    olive.press("Pair round 2")
    olive.press("Publish")
    for winner, loser in (("Ann", "Cy"), ("Di", "Bo")):
        open_match(olive, winner, loser)
        won(olive, winner, "Save the result")
        view(olive, "Matches")
    expect(olive.page.locator(".champion")).to_contain_text("Ann")

    open_match(olive, "Ann", "Cy")
    olive.page.get_by_text("Correct the result").click()
    won(olive, "Cy", "Save the result")
    expect(olive.page.locator("details", has_text="Places")).to_contain_text("2 → 1")
    assert accessibility_faults(olive.page) == []
    olive.press("Make the change")
    expect(olive.page.locator(".champion")).to_contain_text("Cy")
    olive.page.locator("tbody").get_by_role("link", name="Di").click()
    expect(olive.page.locator("#why")).to_contain_text("Ann is level with Di")


@pytest.mark.slow
def test_a_yorkshire_league_of_teams_on_its_own_fixtures(person):
    olive = club_with(person("Olive"), ["Ann", "Bo", "Cy", "Di", "Ed"])
    for team, squad in (("Kings", ["Ann", "Bo", "Ed"]), ("Queens", ["Cy", "Di"])):
        olive.tab("Teams")
        olive.press("New team")
        olive.fill("Name of the team", team)
        for name in squad:
            olive.page.get_by_role("checkbox", name=name).check()
        olive.press("Save the team")
    begin_event(olive, "Something else", "Winter League", scheme="Yorkshire league")
    olive.page.get_by_label("Format").select_option("own-fixtures")
    olive.press("Create and take entries")
    for team in ("Kings", "Queens"):
        olive.page.get_by_role("checkbox", name=team).check()
    olive.press("Enter them")
    olive.press("Make the draw")
    olive.press("Publish")
    olive.press("Add a fixture")
    olive.page.get_by_label("Home").select_option(label="Kings")
    olive.page.get_by_label("Away").select_option(label="Queens")
    olive.press("Add it")
    olive.press("Winter League")

    open_match(olive, "Kings")
    for team, player, partner in (("Kings", "Ann", "Ed"), ("Queens", "Cy", "Di")):
        olive.press(f"Name the line-up of {team}")
        olive.page.get_by_label("Table 1", exact=True).select_option(label=player)
        olive.page.get_by_label("Table 1, partner").select_option(label=partner)
        olive.press("Save the line-up")
    olive.press("Give it game by game")
    for number, points in enumerate([(15, 14), (15, 14), (15, 14), (2, 14)], 1):
        for team, scored in zip(("Kings", "Queens"), points, strict=True):
            olive.fill(f"Game {number}, {team}, points", str(scored))
    olive.press("Save the result")
    expect(olive.page.get_by_role("alert")).to_have_text("Game 4: Exactly one side must reach 15.")
    assert accessibility_faults(olive.page) == []
    olive.fill("Game 4, Queens, points", "15")
    olive.press("Save the result")

    # Kings won three games, and Queens one game and the aggregate.
    view(olive, "Table")
    expect(olive.page.locator("td.lead")).to_have_text(["6", "4"])
    olive.press("That was the last")
    expect(olive.page.locator(".champion")).to_contain_text("Kings")
    olive.press("See the ratings")
    expect(olive.page.locator("tbody th a")).to_have_text(["Ann", "Ed", "Cy", "Di"])
