"""A Setback night on phones: in a hall from an empty club to its prize list, and online."""

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.journeys.events import create_event
from tests.journeys.people import play_until

PAIRS = ("Ann Lee & Bo King", "Cy Dale & Di Fox", "Ed Roe & Flo Ames", "Gus Bell & Hal Wood")


def found_a_club(person, name):
    person.sign_up().press("Found a club")
    person.fill("Name of the club", name)
    person.press("Found the club")


def pairs_at(page, table):
    return page.locator(f'[data-table="{table}"] .side > span').all_inner_texts()


def enter_points(olive, table, points):
    """Go from the board to a table's match, and give its score. `points` has each pair's points, by name."""
    olive.page.locator(f'[data-table="{table}"]').click()
    for pair, score in points.items():
        olive.page.get_by_role("spinbutton", name=pair).fill(str(score))
    olive.press("Save the result")


def count_hand(olive, number, **choices):
    for name, value in choices.items():
        olive.page.locator(f'label:has([name={name}][value="{value}"])').click()
    olive.press(f"Count hand {number} of 3")


@pytest.mark.slow
def test_a_progressive_night_from_an_empty_club_to_its_prize_list(person):
    olive = person("Olive Organiser", phone=True)
    page = olive.page
    found_a_club(olive, "Grange Hall Setback")
    event = create_event(
        olive,
        "A Setback night",
        "Friday Setback",
        {"Fixed pairs, and winners move up": True, "Rounds": 2, "Hands in a match": 3},
    )
    olive.press("Settings")
    olive.press("Fee and prizes")
    page.get_by_label("Currency").select_option("USD")
    for label, amount in {"Entry fee": "10", "Prize 1": "75%", "Prize 2": "25%"}.items():
        olive.fill(label, amount)
    olive.press("Save")

    page.goto(event)
    olive.press("Run it in a hall")
    olive.fill("Tables in the room", "2")
    olive.press("Save")
    for count, pair in enumerate(PAIRS, 1):
        olive.fill("Find someone, or add a walk-in", pair)
        page.locator(".finder").get_by_role("checkbox").check()
        olive.press("Add and check in")
        expect(page.locator("#tally")).to_contain_text(f"{count} of {count} here · {count} paid")
    olive.press("Make the draw")
    olive.press("Publish")
    expect(page.locator(".at-table")).to_have_count(2)
    (first, second), (third, fourth) = pairs_at(page, 1), pairs_at(page, 2)

    # The head table keeps its score on the pad. The first pair is set back, and one hand is thrown in.
    page.locator('[data-table="1"]').click()
    olive.press("Keep score on a scorepad")
    count_hand(olive, 1, bidder=0, bid=3, high=0, low=1, game=1)
    olive.press("Everyone passed")
    expect(page.locator("#lines li").first).to_contain_text("Hand 2. Thrown in")
    faults = accessibility_faults(page)
    count_hand(olive, 3, bidder=1, bid=2, high=1, low=1, jack=1, game=1)
    expect(page.locator("#said")).to_have_text(f"Match to {second}, −3 to 6")
    olive.press("Submit the result")
    expect(page.get_by_role("heading", name="Round 1")).to_be_visible()

    # The other table brings a slip, which is first copied wrongly.
    page.goto(f"{event}board/")
    enter_points(olive, 2, {third: 2, fourth: 71})
    expect(page.get_by_text("in 3 hands the sides score at most 12 between them")).to_be_visible()
    faults += accessibility_faults(page)
    page.get_by_role("spinbutton", name=fourth).fill("7")
    olive.press("Save the result")

    # The winners meet at the head table, where they finish level.
    olive.press("Pair round 2")
    olive.press("Publish")
    expect(page.locator(".at-table")).to_have_count(2)
    assert (pairs_at(page, 1), pairs_at(page, 2)) == ([second, fourth], [third, first])
    enter_points(olive, 1, {second: 5, fourth: 5})
    enter_points(olive, 2, {third: -2, first: 9})
    expect(page.locator(".champion")).to_contain_text(fourth)

    board = page.url
    page.goto(event)
    expect(page.locator(".standings td.lead")).to_have_text(["12", "11", "6", "0"])
    faults += accessibility_faults(page)
    page.goto(board)
    olive.press("Prizes")
    for pair, prize in ((fourth, "$30.00"), (second, "$10.00")):
        expect(page.locator(".prizes li", has_text=prize)).to_contain_text(pair)
    assert faults + accessibility_faults(page) == []


@pytest.mark.slow
def test_an_online_match_ends_level_after_its_hands(person):
    ann, bo = person("Ann Lee", phone=True), person("Bo King", phone=True)
    found_a_club(ann, "Setback by Wire")
    ann.tab("Members")
    bo.sign_up(ann.page.locator(".share input").first.input_value())
    create_event(ann, "A Setback night", "Duel", {"Players": True, "Rounds": 1, "Hands in a match": 1, "Online": True})
    for player in (ann, bo):
        ann.page.get_by_label(player.name, exact=True).check()
    for button in ("Enter them", "Make the draw", "Publish", "Play"):
        ann.press(button)
    bo.press("Play")
    expect(ann.page.locator("#scores")).to_contain_text("hand 1 of 1")

    # The first call on offer is to pass, so the hand is thrown in.
    play_until(lambda: ann.sees("#replay"), ann, bo)
    expect(ann.page.locator("#overlay")).to_contain_text("The game ends level")
    expect(ann.page.locator(".rating-changes li")).to_have_count(2)
    assert accessibility_faults(ann.page) == []
    ann.page.locator("#replay").click()
    expect(ann.page.locator("#scores")).to_contain_text("hand 1 of 1")
