"""Two tables' phones add up to a team match on the big screen."""

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults

pytestmark = pytest.mark.slow

SQUADS = {
    "Kick and Run": ["Ann Lee", "Bo King", "Cecil Baptiste", "Dolores Khan", "Errol Finch"],
    "Jack Hangers": ["Faye Ramdial", "Gus Holroyd", "Hazel Pierre", "Ivan Mottley"],
}
HOME, AWAY = SQUADS


class Table:
    def __init__(self, person, link, number):
        self.person, self.page = person, person.page
        self.page.goto(link)
        person.press("Keep your table’s card")
        self.page.get_by_role("link", name=f"Table {number}").click()

    def seat(self, home, away):
        for team, names in ((HOME, home), (AWAY, away)):
            for seat, name in enumerate(names, 1):
                self.page.get_by_label(f"{team}, player {seat}").select_option(label=name)
        self.press("Save who is playing")

    def press(self, name):
        """Press a button by keyboard, since two quick taps in one place would count as a double tap."""
        self.page.get_by_role("button", name=name, exact=True).press("Enter")

    def shows(self, *games):
        expect(self.page.locator("[data-score]")).to_have_text([str(each) for each in games])


def test_two_tables_phones_add_up_to_a_match_on_the_big_screen(hall, person):
    plan = {"name": "Carnival Cup", "format": "round-robin", "preset": "trinidad", "race_to": 3, "tables": 2}
    event, ids = f"/competitions/{hall.api('POST', f'/clubs/{hall.slug}/competitions', **plan)['id']}", {}
    for seed, (name, squad) in enumerate(SQUADS.items(), 1):
        ids |= {each: hall.player(each) for each in squad}
        fields = {"name": name, "squad": [ids[each] for each in squad], "captain": ids[squad[0]]}
        team = hall.api("POST", f"/clubs/{hall.slug}/teams", **fields)["id"]
        hall.api("POST", f"{event}/entries", team=team, seed=seed)
    hall.submit(f"{event}/hall/", tables=2, minutes="")
    hall.api("POST", f"{event}/start")
    screen = hall.sign_in(person("Olive")).page
    screen.goto(f"{event}/screen/")
    live = screen.locator("[data-kind=scores]")
    one, two = (
        Table(person(name, phone=True), hall.link_of(ids[name]), number)
        for number, name in enumerate(("Ann Lee", "Hazel Pierre"), 1)
    )

    one.seat(SQUADS[HOME][:2], SQUADS[AWAY][:2])
    two.seat(SQUADS[HOME][2:4], SQUADS[AWAY][2:])
    one.press(f"Hang jack by {HOME}")
    one.page.get_by_role("button", name=f"Game to {HOME}").tap()
    two.press(f"Game to {HOME}")
    two.press("Undo the last mark")
    two.page.get_by_text("Count each hand").click()
    two.page.get_by_role("group", name="Penalty +1").get_by_role("button", name=AWAY).click()
    two.shows(0, 1)
    two.page.get_by_text("Count each hand").click()
    two.press(f"Game to {AWAY}")
    expect(live.locator(".side b")).to_have_text(["1", "1"])
    expect(live).to_contain_text("Table 1: 1–0 Table 2: 0–1")
    one.shows(1, 1)
    two.shows(1, 1)
    assert accessibility_faults(one.page) == []

    # Table 2 loses its connection, and its next game finishes before table 1 reaches the race.
    two.page.context.set_offline(True)
    two.press(f"Game to {AWAY}")
    two.shows(1, 2)
    one.page.get_by_text("Change the players").click()
    one.seat(["Ann Lee", "Errol Finch"], SQUADS[AWAY][:2])
    one.press(f"Game to {HOME}")
    one.press(f"Game to {HOME}")
    expect(screen.locator("#newest")).to_have_text(f"Stop play at tables 1–2. {HOME} won 3–1.")
    two.press(f"Game to {AWAY}")
    two.page.context.set_offline(False)
    for table in (one, two):
        expect(table.page.locator("#stop")).to_have_text(f"Stop play. {HOME} won 3–2.")
        expect(table.page.locator("#marks")).to_be_hidden()
    expect(two.page.locator("#lines li").first).to_contain_text("Too late")
    expect(live.locator(".side b")).to_have_text(["3", "2"])

    one.press("Report the score")
    expect(one.page.get_by_text("Your side says")).to_be_visible()
    two.page.goto(hall.link_of(ids["Faye Ramdial"]))
    two.person.press("That is right")
    expect(screen.locator("[data-kind=prizes]").last).to_contain_text("Most hang jacks, by player")

    desk = hall.sign_in(person("Olive", phone=True))
    (match,) = hall.api("GET", f"{event}/matches")["items"]
    desk.page.goto(f"/matches/{match['id']}/")
    desk.page.get_by_text("The card of table 1").click()
    assert accessibility_faults(desk.page) == []
    desk.press("Correct Table 1, Game 2")
    desk.fill(f"Game 2, {AWAY}, hang jacks", "2")
    desk.press("Save the correction")
    desk.press("Make the change")
    desk.press("Type in the cards")
    assert accessibility_faults(desk.page) == []
    desk.page.goto(f"{event}/prizes/")
    leaders = desk.page.locator(".prize-lists section").locator("tbody tr:first-child th")
    expect(leaders).to_contain_text(["Ann Lee & Errol Finch", "Faye Ramdial & Gus Holroyd", "Ann Lee", "Faye Ramdial"])
    assert accessibility_faults(desk.page) == []
