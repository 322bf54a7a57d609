"""The desk's script: searching, the Enter key, and marks that are set without leaving the page."""

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.journeys.lan.events import in_a_hall

pytestmark = pytest.mark.slow

BOX = "Find someone, or add a walk-in"


@pytest.fixture
def at_desk(hall, person):
    return hall.sign_in(person("Olive", phone=True))


def open_desk(hall, at_desk, names, tables, **plan):
    path = in_a_hall(hall, names, tables, start=False, **plan)
    at_desk.page.goto(f"{path}/desk/")
    return path


def enter(at_desk, text):
    at_desk.fill(BOX, text)
    at_desk.page.keyboard.press("Enter")


def test_the_search_finds_the_starts_of_one_persons_words_and_enter_takes_only_a_lone_match(hall, at_desk):
    names = ["Ann Lee & Flo Best", "Brian Ali & Émile O’Brien", "Jo Leeson & Zoe Ali"]
    hall.player("Jo Lee")
    open_desk(hall, at_desk, names, 2)
    page = at_desk.page
    for typed, found in {
        "Ian Ali": [],
        "Ann Best": [],
        "best fl": names[:1],
        "flo & ann": names[:1],
        "ann & ann": [],
        "emile o'b": names[1:2],
        "ali": names[1:],
    }.items():
        at_desk.fill(BOX, typed)
        assert page.locator(".arrival:visible").evaluate_all("rows => rows.map(row => row.dataset.label)") == found

    page.keyboard.press("Enter")
    expect(page.locator("#desk-status")).to_contain_text("2 names match")
    for walk_in in ("Ian Ali", "Jo Lee"):
        enter(at_desk, walk_in)
        expect(page.get_by_text(f"{walk_in} is waiting for a partner.")).to_be_visible()
    expect(page.locator("#tally")).to_have_text("0 of 3 here · 0 paid")
    assert accessibility_faults(page) == []


def test_paid_with_enter_a_double_tap_and_a_half_typed_pin_are_all_kept(hall, at_desk, person):
    path = open_desk(hall, at_desk, ["Ann Lee", "Bo King", "Cy Dunn"], 12)
    page, other = at_desk.page, person("Other desk")
    at_desk.fill(BOX, "ann")
    page.get_by_role("checkbox", name="Paid").check()
    page.keyboard.press("Enter")
    expect(page.locator("#tally")).to_have_text("1 of 3 here · 1 paid")
    expect(page.get_by_role("checkbox", name="Paid")).not_to_be_checked()

    at_desk.fill(BOX, "")
    sent = []
    page.on("request", lambda request: request.url.endswith("/mark/") and sent.append(request))
    page.get_by_label("Here: Bo King").dblclick()
    expect(page.locator("#tally")).to_have_text("2 of 3 here · 1 paid")
    assert len(sent) == 1

    page.get_by_role("button", name="Cy Dunn", exact=True).click()
    page.get_by_label("Table to pin Cy Dunn to").press_sequentially("1")
    hall.sign_in(other).page.goto(f"{path}/desk/")
    other.press("Paid: Cy Dunn")
    expect(page.locator("#tally")).to_have_text("2 of 3 here · 2 paid")
    page.keyboard.type("2\n")
    expect(page.get_by_text("Pinned Cy Dunn to table 12.")).to_be_visible()


def test_a_mark_that_was_not_saved_shows_no_tick_and_says_why(hall, at_desk):
    open_desk(hall, at_desk, ["Ann Lee"], 1)
    page, status = at_desk.page, at_desk.page.locator("#desk-status")
    page.context.set_offline(True)
    at_desk.press("Paid: Ann Lee")
    expect(status).to_contain_text("Not saved: Ann Lee. The site cannot be reached.")
    page.context.clear_cookies(name="sessionid")
    page.context.set_offline(False)
    at_desk.press("Here: Ann Lee")
    expect(status).to_contain_text("no longer signed in")
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)


def test_a_players_name_and_enter_check_in_their_team(hall, at_desk):
    path = open_desk(hall, at_desk, [], 2, entry_kind="team")
    hall.api("POST", f"{path}/entries", name="Jack Hangers", players=[hall.player("Ann Lee"), hall.player("Bo King")])
    expect(at_desk.page.locator("#tally")).to_contain_text("0 of 1 here")
    enter(at_desk, "Cy Dunn")
    expect(at_desk.page.locator("#desk-status")).to_contain_text("No team here has that name or player")
    enter(at_desk, "bo k")
    expect(at_desk.page.locator("#tally")).to_contain_text("1 of 1 here")
