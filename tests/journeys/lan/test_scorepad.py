"""The scorepad on a phone, while things go wrong around it."""

import re

import pytest
from playwright.sync_api import Error, expect

from tests.journeys.accessibility import accessibility_faults
from tests.support.sites import eventually

pytestmark = pytest.mark.slow

ANN, BO = 0, 1


class Pad:
    def __init__(self, person, path=None):
        self.person, self.page = person, person.page
        if path:
            self.open(path)

    def open(self, path):
        """Open a private link and then its scorepad, and wait until the scorepad has cached its page."""
        self.page.goto(path)
        self.enter(lambda: self.page.get_by_role("link", name=re.compile("Keep score|Open the scorepad")).first.click())

    def enter(self, navigate):
        with self.page.expect_request_finished(
            lambda sent: sent.url.endswith("/scorepad/") and sent.resource_type == "fetch"
        ):
            navigate()
        self.url = self.page.url

    def count(self, **taken):
        for award, side in taken.items():
            self.page.locator(f"[name={award}][value='{side}']").check()
        self.person.press("Count the hand")

    def shows(self, *scores):
        expect(self.page.locator("[data-score]")).to_have_text([str(score) for score in scores])

    def says(self, text):
        expect(self.page.get_by_text(text).first).to_be_in_viewport()

    def is_sent(self):
        expect(self.page.get_by_text("Not sent")).to_have_count(0)

    def connect(self, is_connected):
        self.page.context.set_offline(not is_connected)

    def choose(self, name):
        """Press a button by keyboard, since two quick taps in one place would count as a double tap."""
        self.page.get_by_role("button", name=name, exact=True).press("Enter")

    @property
    def waiting(self):
        return self.page.locator("#problem li")


def phone_of(person, hall, player):
    return Pad(person("Phone", phone=True), hall.link_of(player))


def test_a_match_is_kept_with_no_connection_and_outlives_a_reload(hall, person):
    match = hall.match(best_of=3, house_rules={"target": 4})
    pad = phone_of(person, hall, match.ann)
    assert pad.page.evaluate("[isSecureContext, 'serviceWorker' in navigator]") == [False, False]
    pad.count(high=ANN, low=BO, game=ANN)
    pad.is_sent()
    pad.connect(False)

    pad.count(high=ANN, game=ANN)
    pad.says("somebody had Low")
    pad.shows(2, 1)
    pad.count(low=BO)
    pad.says("Game 1 to Ann Lee, 4–2")
    pad.count(high=ANN, low=ANN, game=BO)
    pad.shows(2, 1)
    pad.says("No connection. 2 marks")
    assert accessibility_faults(pad.page) == []

    # No page can answer the reload button here. The pad asks first, and is one step back from the error page.
    asked = []
    pad.page.on("dialog", lambda dialog: asked.append(dialog.type))
    with pytest.raises(Error, match="ERR_INTERNET_DISCONNECTED"):
        pad.page.reload()
    pad.page.wait_for_url("chrome-error://**")
    pad.page.go_back()
    pad.shows(2, 1)
    assert asked == ["beforeunload"]

    # The tab is closed, and the pad opened in another.
    pad.page.close()
    pad.person.page = pad.page = pad.page.context.new_page()
    pad.page.goto(pad.url)
    pad.shows(2, 1)
    pad.count(high=ANN, low=ANN)
    pad.says("Game 2 to Ann Lee, 4–1")
    pad.choose("Submit the result")
    pad.says("No connection. The result will be sent")

    pad.connect(True)
    expect(pad.page.locator("#next")).to_contain_text("Ann Lee won: 2–0, points 8–3")

    # The score was wrong, so Ann goes back and undoes a hand.
    pad.person.press("Open the scorepad")
    pad.says("This score has been submitted")
    pad.choose("Undo the last mark")
    eventually(lambda: hall.api("GET", f"/matches/{match.id}")["state"] == "ready")
    pad.count(high=ANN, low=BO, jack=ANN)
    pad.choose("Submit the result")
    expect(pad.page.locator("#next")).to_contain_text("Ann Lee won: 2–0, points 8–4")


def test_in_a_secure_context_the_reload_button_works_with_the_site_down(hall, person, laptop):
    match = hall.match()
    pad = Pad(person("Ann", site=laptop, phone=True), hall.link_of(match.ann))
    pad.page.wait_for_function("() => navigator.serviceWorker.controller?.scriptURL.includes('scorepad')")
    laptop.kill("serve")
    try:
        pad.count(high=ANN, low=BO, game=ANN)
        pad.page.reload()
        pad.shows(2, 1)
        pad.says("No connection. 1 mark")
    finally:
        laptop.revive("serve")
    pad.is_sent()


def test_hands_that_clash_with_another_phones_wait_until_someone_decides(hall, person):
    match = hall.match()
    ann, bo = (phone_of(person, hall, player) for player in (match.ann, match.bo))
    ann.connect(False)
    for pad in (bo, ann):
        pad.count(high=BO, low=BO)
    ann.count(high=ANN, low=ANN, game=ANN)
    ann.count(high=BO, low=BO, game=BO)
    ann.choose("Undo the last mark")
    ann.count(high=ANN, low=BO)
    bo.is_sent()
    ann.page.mouse.wheel(0, 2000)
    ann.connect(True)

    ann.says("Another phone changed the score")
    ann.page.reload()
    expect(ann.waiting).to_have_text([re.compile(text) for text in ("^Bo: High", "Game", "Bo: Low")])
    expect(ann.page.locator("#count")).to_be_hidden()
    ann.shows(0, 2)
    assert accessibility_faults(ann.page) == []
    ann.choose("Discard the first")
    expect(ann.waiting).to_have_count(2)
    ann.choose("Count them all")
    for pad in (ann, bo):
        pad.shows(4, 3)


def test_a_pad_that_the_desk_overtakes_says_so_and_can_carry_on_if_that_was_a_mistake(hall, person):
    match = hall.match()
    pad = phone_of(person, hall, match.ann)
    pad.count(high=ANN, low=ANN)
    pad.is_sent()
    pad.connect(False)
    pad.count(high=BO, low=ANN)
    hall.api("PUT", f"/matches/{match.id}/result", games=[0, 1])
    hall.site.finished(f"/competitions/{match.event}")
    pad.connect(True)

    pad.says("The result of this match has been entered: Bo King won 1–0.")
    expect(pad.waiting).to_have_text(["Bo: High +1; Ann: Low +1"])
    expect(pad.page.locator("#count")).to_be_hidden()
    pad.page.get_by_role("link", name="Leave the scorepad").click()
    expect(pad.page.locator("#unsent")).to_contain_text("Bo: High +1")

    hall.api("DELETE", f"/matches/{match.id}/result")
    pad.page.locator("#unsent").get_by_role("link").click()
    pad.says("The desk has started this match again")
    pad.choose("Carry on from that score")
    pad.is_sent()
    phone_of(person, hall, match.bo).shows(3, 1)


def test_what_was_entered_under_a_replaced_link_is_sent_by_the_new_one_and_by_nobody_elses(hall, person):
    match = hall.match()
    pad = phone_of(person, hall, match.ann)
    hall.replace_link(match.ann)
    pad.count(high=ANN, low=BO, game=ANN)
    pad.says("This link has been replaced")
    pad.shows(2, 1)
    pad.page.reload()
    pad.says("nothing is lost")

    pad.open(hall.link_of(match.bo))
    pad.shows(0, 0)
    pad.open(hall.link_of(match.ann))
    pad.is_sent()
    phone_of(person, hall, match.bo).shows(2, 1)


def test_a_cached_pad_does_not_open_once_its_keeper_has_signed_out(hall, person):
    match = hall.match()
    pad = Pad(person("Olive", phone=True).sign_in("operator", "a long phrase"))
    pad.enter(lambda: pad.page.goto(f"/matches/{match.id}/scorepad/"))
    pad.page.goto("/account/")
    pad.connect(False)
    pad.page.goto(pad.url)
    pad.shows(0, 0)

    pad.connect(True)
    pad.page.goto("/account/")
    pad.person.press("Sign out")
    expect(pad.page.get_by_role("link", name="Sign in").first).to_be_visible()
    pad.connect(False)
    with pytest.raises(Error, match="ERR_INTERNET_DISCONNECTED"):
        pad.page.goto(pad.url)
