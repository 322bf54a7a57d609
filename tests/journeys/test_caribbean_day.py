"""A Caribbean tournament day on an organiser's phone, from an empty club to its prize lists."""

import re

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.journeys.events import answer, create_event

SQUADS = {
    "Socosa": ["Ann Lee", "Bo King", "Cy Best", "Di Cole"],
    "Raiders": ["Ed Hope", "Flo Gill", "Gus Dunn", "Hal Eve"],
}
#: These teams keep no cards, so they need no players.
OTHERS = ["Carib", "Gamblers", "Guyana", "Montreal", "Strikers", "Unity"]


def found_club(olive):
    olive.sign_up().press("Found a club")
    olive.fill("Name of the club", "Carnival Sports Club")
    olive.press("Found the club")
    olive.tab("Players")
    olive.fill("Names", "\n".join(name for squad in SQUADS.values() for name in squad))
    olive.press("Add players")
    club = olive.page.url.partition("players/")[0]
    for team, squad in SQUADS.items():
        olive.page.goto(f"{club}teams/new/")
        answer(olive, {"Name of the team": team} | dict.fromkeys(squad, True))
        olive.press("Save the team")


def at_tables(olive, numbers, *teams):
    """Wait until the board shows these teams at these tables, and return their match."""
    match = olive.page.locator(".at-table")
    for text in (numbers, *teams):
        match = match.filter(has_text=text)
    expect(match).to_be_visible()
    return match


def enter_total(olive, match, games):
    match.click()
    olive.page.locator(f"[name=games][value='{games}']").check()
    olive.press("Save the result")


def pairs(title, *line_ups):
    """Return the answers that name each team's pair at one table."""
    return {
        f"{title}{team}, player {seat}": name
        for team, names in zip(SQUADS, line_ups, strict=True)
        for seat, name in enumerate(names, 1)
    }


@pytest.mark.slow
def test_a_caribbean_day(site, person):
    olive, ann, screen = person("Olive Organiser", phone=True), person("Ann", phone=True), person("Screen")
    page = olive.page
    found_club(olive)
    plan = {"Groups": 2, "Rounds": 1, "Tables in a match": 2, "Teams that go on": 2, "Race to": 3}
    day = create_event(olive, "A Caribbean day", "Carnival Cup", plan)
    answer(olive, dict.fromkeys(SQUADS, True) | {"New teams": "\n".join(OTHERS)})
    olive.press("Enter them")

    # Groups of five and three, whose top seeds would rest and so meet each other.
    olive.press("Make the draw")
    olive.press("Choose the groups")
    answer(olive, dict.fromkeys(["Socosa", *OTHERS[:4]], "1") | dict.fromkeys(["Raiders", *OTHERS[4:]], "2"))
    faults = accessibility_faults(page)
    olive.press("Save")
    expect(page.locator("h2:text('Across groups') + ol .side > span:first-child")).to_have_text(list(SQUADS))
    olive.press("Publish")

    olive.press("Run it in a hall")
    olive.fill("Tables in the room", "1")
    olive.press("Save")
    expect(page.locator("main")).to_contain_text("the room needs at least 2")
    olive.fill("Tables in the room", "5")
    olive.press("Save")
    at_tables(olive, "3–4", "Gamblers", "Guyana")

    # An event for pairs shares the room, and gets the table that is too few for a block.
    side_event = create_event(olive, "A knockout", "Side Pairs", {"Pairs": True})
    olive.press("Run it in a hall")
    faults += accessibility_faults(page)
    olive.press("Share its tables")
    for names in ("Ivy Ross & Jo Ross", "Kit Moss & Lu Moss"):
        olive.fill("Find someone, or add a walk-in", names)
        olive.press("Add and check in")
        expect(page.locator(".arrival", has_text=names)).to_be_visible()
    olive.press("Make the draw")
    olive.press("Publish")
    at_tables(olive, "5", "Ivy Ross")
    assert page.url == f"{side_event}board/"

    olive.press("Carnival Cup")
    olive.press("Move Gamblers v Guyana")
    page.get_by_label("Play it at").select_option("1")
    faults += accessibility_faults(page)
    olive.press("Move it")
    at_tables(olive, "1–2", "Gamblers")
    faults += accessibility_faults(page)
    enter_total(olive, at_tables(olive, "1–2", "Gamblers"), "3-0")
    enter_total(olive, at_tables(olive, "3–4", "Carib"), "3-2")

    # The match across groups keeps a card at each table: one on paper, and one on a player's phone.
    match = at_tables(olive, "3–4", *SQUADS).get_attribute("href")
    enter_total(olive, at_tables(olive, "1–2", "Strikers"), "3-2")
    screen.page.goto(f"{day}screen/")
    page.goto(match)
    olive.press("Type in the cards")
    socosa, raiders = SQUADS.values()
    figures = {"Table 4, Socosa, games": 1, "Table 4, Raiders, games": 1, "Table 4, Raiders, hang jacks": 1}
    answer(olive, pairs("Table 4, ", socosa[2:], raiders[2:]) | figures)
    olive.press("Save")
    page.goto(f"{day}desk/")
    link = page.get_by_text("Link for Ann Lee").get_attribute("href")
    ann.page.goto(re.search(r'value="(http[^"]+/me/[^"]+)"', page.request.get(link).text())[1])
    expect(ann.page.locator(".your-table")).to_contain_text("3–4")
    ann.press("Keep your table’s card")
    ann.page.get_by_role("link", name="Table 3").click()
    expect(ann.page.get_by_role("button", name="Save who is playing")).to_be_visible()
    answer(ann, pairs("", socosa[:2], raiders[:2]))
    ann.press("Save who is playing")
    live = screen.page.locator("[data-kind=scores] .side b")
    for mark, score in (("hung", "11"), ("won", "21"), ("hung", "21"), ("won", "31")):
        ann.page.locator(f"[data-mark={mark}][data-side='0']").click()
        expect(live).to_have_text(list(score))
    expect(screen.page.locator("#newest")).to_contain_text("Stop play at tables 3–4")
    page.goto(f"{day}board/")
    olive.press("Accept: " + page.locator("form.notice b").inner_text())

    # Four teams won three games, and the two that lost fewest go on. Both are from the larger group.
    enter_total(olive, at_tables(olive, "Final", "Gamblers", "Socosa"), "2-3")
    expect(page.locator(".champion strong")).to_have_text("Socosa")
    olive.press("Prizes")
    expect(page.locator(".prizes li").first).to_contain_text("Socosa")
    lists = page.locator(".prize-lists section")
    for title, name in (("games, by pair", "Ann Lee & Bo King"), ("hang jacks, by player", "Ann Lee")):
        expect(lists.filter(has_text=title).locator("tbody tr").first).to_contain_text(re.compile(f"1{name}Socosa2"))
    assert faults + accessibility_faults(page) == []
