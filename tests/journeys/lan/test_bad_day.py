"""A Swiss of pairs on a day when things go wrong, run by a volunteer on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.journeys.lan.events import in_a_hall

pytestmark = pytest.mark.slow

ANN, BRIAN, DI, GUS = "Ann Lee & Flo Best", "Brian Ali & Cy Dunn", "Di Eve & Ed Finch", "Gus Gill & Hal Hope"
DRAWN, LATE = "Ann Best & Ian Ali", "Zed Late & Zoe Late"
#: In each match, the real winner is the pair that comes first in this list.
STRONGEST_FIRST = [DI, LATE, DRAWN, ANN, GUS, BRIAN]
BOX = "Find someone, or add a walk-in"


def table_from(played):
    """Return the standings that `(winner, loser, loser's games)` results give.

    A row is the place, name, matches played, points, Buchholz, Sonneborn–Berger and game difference.
    """
    beat = {pair: [loser for winner, loser, _ in played if winner == pair] for pair in STRONGEST_FIRST}
    lost = {pair: [winner for winner, loser, _ in played if loser == pair] for pair in STRONGEST_FIRST}
    points = {pair: 2 * len(beat[pair]) for pair in STRONGEST_FIRST}
    figures = {
        pair: (
            points[pair],
            sum(points[other] for other in beat[pair] + lost[pair]),
            sum(points[other] for other in beat[pair]),
            sum((2 - games) * ((pair == winner) - (pair == loser)) for winner, loser, games in played),
        )
        for pair in STRONGEST_FIRST
    }
    return sorted(
        (1 + sum(other > own for other in figures.values()), pair, len(beat[pair] + lost[pair]), *own)
        for pair, own in figures.items()
    )


class Volunteer:
    def __init__(self, person, path):
        self.person, self.page, self.path, self.played = person, person.page, path, []

    def go(self, name):
        self.page.get_by_role("navigation", name="Running the day").get_by_role("link", name=name).click()

    def type(self, text, then_see):
        self.person.fill(BOX, text)
        self.page.keyboard.press("Enter")
        expect(self.page.get_by_text(then_see)).to_be_visible()

    def sides_at(self, table):
        """Return the two pairs at a table, with the pair that really wins first."""
        sides = self.page.locator(f"[data-table='{table}'] .side > span")
        expect(sides).to_have_count(2)
        return sorted(sides.all_inner_texts(), key=STRONGEST_FIRST.index)

    def enter_score(self, table, games, wrong_way_round=False):
        """Enter the result at a table, and return the match's URL."""
        winner, loser = self.sides_at(table)
        self.page.locator(f"[data-table='{table}']").click()
        choose(self.page, loser if wrong_way_round else winner, games)
        address = self.page.url
        self.person.press("Save the result")
        self.page.wait_for_url("**/board/")
        expect(self.page.locator(".at-table").filter(has_text=winner).filter(has_text=loser)).to_have_count(0)
        self.played.append((winner, loser, games))
        return address

    def pair_round(self, number):
        self.person.press(f"Pair round {number}")
        self.person.press("Publish")


def choose(page, winner, games):
    page.get_by_role("group", name=f"{winner} won").get_by_label(f"2–{games}").check()


def open_the_desk(olive):
    page = olive.page
    olive.person.fill(BOX, "flo")
    page.get_by_role("checkbox", name="Paid").check()
    page.keyboard.press("Enter")
    expect(page.locator("#tally")).to_have_text("1 of 4 here · 1 paid")

    # Two walk-ins have names like those of people who have entered, and a third gives only a first name.
    olive.type("Ian Ali", "Ian Ali is waiting for a partner")
    olive.type("Ann Best", "Ann Best is waiting for a partner")
    olive.person.fill(BOX, "Brian")
    olive.person.press("Add and check in")
    assert accessibility_faults(page) == []
    olive.person.press("Brian Ali")
    olive.person.press("Draw partners")
    olive.person.press(f"Paid: {GUS}")
    expect(page.locator("#tally")).to_have_text("3 of 5 here · 2 paid")

    # The sign-in ends. The desk says so, and goes on from where it was once Olive has signed in again.
    page.context.clear_cookies(name="sessionid")
    olive.person.press(f"Here: {DI}")
    expect(page.locator("#desk-status")).to_contain_text(f"Not saved: {DI}")
    expect(page.get_by_label(f"Here: {DI}")).to_have_attribute("aria-pressed", "false")
    page.reload()
    olive.person.fill("Username", "operator")
    olive.person.fill("Password", "a long phrase")
    olive.person.press("Sign in")
    page.get_by_label(f"Here: {DI}").dblclick()
    olive.person.press("Drop 1 no-show and make the draw")
    olive.person.press("Publish")


def report_by_mistake(olive, phone):
    """Have table 1's losers report too soon, twice. The desk withdraws the first report, and they the second."""
    winner, loser = olive.sides_at(1)
    olive.go("Desk")
    olive.page.get_by_role("button", name=loser, exact=True).click()
    olive.person.press(f"Link for {loser.partition(' & ')[0]}")
    phone.page.goto(olive.page.get_by_label("Private link").input_value())
    olive.page.goto(f"{olive.path}/board/")
    for who, button in ((olive.person, f"Withdraw the report of {loser}"), (phone, "Withdraw this report")):
        phone.press("Report the score")
        choose(phone.page, loser, 0)
        phone.press("Send the report")
        expect(olive.page.get_by_text("Reported, and not yet confirmed")).to_be_visible()
        expect(olive.page.locator("[data-table='1']")).to_have_count(0)
        who.press(button)
        expect(olive.page.locator("[data-table='1']")).to_contain_text("resumed")
        expect(phone.page.locator(".your-table")).to_contain_text(re.compile(f"Table 1.*against {winner}", re.DOTALL))


def test_a_day_on_which_things_go_wrong(hall, person):
    organiser = hall.sign_in(person("Olive", phone=True))
    plan = {"name": "Pairs Night", "format": "swiss", "rounds": 3, "best_of": 3}
    olive = Volunteer(organiser, in_a_hall(hall, [ANN, BRIAN, DI, GUS], 3, 40, start=False, **plan))
    page = olive.page
    page.goto(f"{olive.path}/desk/")
    open_the_desk(olive)
    expect(page.locator(".at-table")).to_have_count(2)
    expect(page.get_by_text("Holding things up")).to_have_count(0)

    # The no-shows turn up after all, and so does a pair that never entered. The two meet in this round.
    olive.go("Desk")
    olive.type("gus", f"Checked in: {GUS}. They start in round 2.")
    olive.type(LATE, f"Checked in: {LATE}.")
    expect(page.locator("#tally")).to_have_text("6 of 6 here · 2 paid")
    olive.go("Board")
    report_by_mistake(olive, person("A player", phone=True))
    olive.enter_score(1, 1)
    olive.enter_score(3, 1)
    mistyped = olive.enter_score(2, 0, wrong_way_round=True)

    # During round 2, the desk notices the mistyped result and corrects it.
    olive.pair_round(2)
    olive.enter_score(1, 0)
    page.goto(mistyped)
    page.get_by_text("Correct the result").click()
    choose(page, olive.played[2][0], 0)
    organiser.press("Save the result")
    page.get_by_role("button", name="Make the change").click()
    page.wait_for_url("**/board/")
    for table in (2, 3):
        olive.enter_score(table, table % 2)
    olive.pair_round(3)
    for table in (1, 2, 3):
        olive.enter_score(table, table // 2)

    expected = table_from(olive.played)
    expect(page.locator(".champion strong")).to_have_text([pair for place, pair, *_ in expected if place == 1])
    olive.go("Print")
    page.get_by_role("link", name="Standings").click()
    rows = [row.replace("−", "-").split("\t") for row in page.locator(".paper tbody tr").all_inner_texts()]
    assert sorted((int(place), pair, *map(int, figures)) for place, pair, *figures in rows) == expected

    olive.go("Board")
    page.get_by_role("button", name="Same as last time").dblclick()
    expect(page.locator("h1")).to_have_text("Pairs Night 2")
    expect(page.locator("#tally")).to_have_text("0 of 5 here · 0 paid")
    expect(page.get_by_text("No partner yet")).to_have_count(2)
    assert hall.api("GET", f"/clubs/{hall.slug}/competitions")["count"] == 2
