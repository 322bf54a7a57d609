"""An organiser sets up Saturday's event and tells a chat, and a stranger follows the link until they are entered."""

import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.journeys.events import answer, begin_event
from tests.journeys.test_formats import club_with

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def check_page(person, name):
    assert accessibility_faults(person.page) == [], name


def copy(person, button):
    person.press(button)
    expect(person.page.get_by_text("Copied. Paste it into your chat.")).to_be_visible()
    return person.page.evaluate("navigator.clipboard.readText()")


@pytest.mark.slow
def test_from_a_link_in_a_chat_to_being_entered(person):
    olive = club_with(person("Olive", phone=True, **CLIPBOARD), ["Bo King"])
    olive.tab("Events")
    olive.press("New event")
    check_page(olive, "occasions")
    begin_event(olive, "A club night", "Saturday Pairs")
    forecast = olive.page.locator("#forecast")
    expect(forecast).to_have_text("8 pairs play 3 rounds: 12 matches (one game each) on 4 tables, in about 1 hour.")
    answer(olive, {"Date and time": "2099-01-03T19:30", "Venue": "The Bull, Market Street", "Game": "trinidad"})
    answer(olive, {"Rounds": 4, "Entries expected": 12})
    expect(forecast).to_have_text("12 pairs play 4 rounds: 24 matches (one game each) on 6 tables, in about 1½ hours.")
    answer(olive, {"Description": "Bring a partner.\nSupper at nine.", "Entries close": "2099-01-02T18:00"})
    check_page(olive, "more-options")
    olive.press("Create and take entries")
    message = copy(olive, "Copy for a chat")
    assert message.startswith("Saturday Pairs\nSaturday 3 January 2099 at 19:30\nThe Bull, Market Street\n")
    link = re.search(r"Enter here: (\S+)$", message)[1]

    ann = person("Ann Lee", phone=True)
    ann.page.goto(link)
    check_page(ann, "event")
    ann.press("Enter this event")
    answers = {"Your name": "Ann Lee", "Username": uuid.uuid4().hex[:12], "Password": "a long phrase"}
    answer(ann, answers | {"Your partner’s name": "bo king"})
    check_page(ann, "sign-up")
    ann.press("Sign up and ask to enter")
    expect(ann.page.get_by_text("You have asked to enter")).to_be_visible()
    check_page(ann, "asked")

    expect(olive.page.get_by_text("1 newcomer wants to enter")).to_be_visible()
    check_page(olive, "organiser")
    olive.press("Answer before you make the draw")
    expect(olive.page.get_by_text("Wants to enter Saturday Pairs with bo king")).to_be_visible()
    olive.press("Accept Ann Lee")
    expect(ann.page.get_by_text("You are entered", exact=True)).to_be_visible()
    expect(ann.page.locator(".entry-row")).to_contain_text("Ann Lee & Bo King")

    olive.page.goto(link)
    olive.press("Print a poster")
    expect(olive.page.locator(".poster")).to_contain_text("Saturday 3 January 2099 at 19:30")
    check_page(olive, "poster")
