"""People on phones lose their passwords and get back in, with no shell."""

import re
import uuid
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.support.mail_server import MailServer
from tests.support.services import eventually, free_port
from tests.support.sites import FAST, Site

pytestmark = pytest.mark.slow


def check(person, heading):
    expect(person.page.get_by_role("heading", name=heading, exact=True)).to_be_visible()
    assert accessibility_faults(person.page) == []


def say_locked_out(person):
    person.page.goto("/account/sign-in/")
    person.press("I cannot get in")


def choose_password(person):
    person.fill("New password", "a brand new phrase")
    person.press("Save it and sign in")
    expect(person.page.get_by_role("status")).to_contain_text("You are back in")


def test_a_code_that_was_made_after_signing_up_opens_the_account_on_a_new_phone(person):
    old_phone, new_phone = person("Ann Lee", phone=True).sign_up(), person("Ann Lee", phone=True)
    old_phone.press("Get a code")
    old_phone.press("Make a recovery code")
    check(old_phone, "Your recovery code")
    code = old_phone.page.locator(".recovery-code").inner_text()
    old_phone.press("I have kept it")
    expect(old_phone.page.get_by_role("heading", name="Hello, Ann Lee")).to_be_visible()
    expect(old_phone.page.get_by_text("Get a code")).to_have_count(0)

    say_locked_out(new_phone)
    new_phone.press("Type my code")
    new_phone.fill("Recovery code", " ".join(code.lower().split()))
    choose_password(new_phone)
    old_phone.page.goto("/account/")
    expect(old_phone.page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_a_link_comes_to_a_confirmed_address(person, tmp_path):
    def open_mail(number):
        eventually(lambda: len(smtp.inbox) > number)
        bo.page.goto(re.search(r"http\S+", smtp.inbox[number].get_content())[0])

    smtp, port = MailServer(SimpleNamespace()), free_port()
    mail = {"ALLFOURS_MAIL_URL": f"smtp://127.0.0.1:{smtp.port}", "ALLFOURS_SITE_URL": f"http://127.0.0.1:{port}"}
    smtp.start()
    try:
        with Site(tmp_path, embedded=True, **FAST, **mail) as site:
            site.ports["serve"] = port
            site.start()
            bo = person("Bo King", site=site, phone=True).sign_up()
            bo.press("Get a code")
            bo.press("Add an address")
            bo.fill("E-mail address", "bo@example.org")
            bo.press("Save")
            open_mail(0)
            bo.press("Confirm")
            expect(bo.page.get_by_role("status")).to_contain_text("bo@example.org")
            bo.page.context.clear_cookies()

            say_locked_out(bo)
            check(bo, "Get back in")
            bo.fill("E-mail address", "bo@example.org")
            bo.press("Send me a link")
            open_mail(1)
            check(bo, "Choose a new password")
            choose_password(bo)
            open_mail(1)
            check(bo, "This link no longer works")
    finally:
        smtp.stop()
    assert "Traceback" not in site.log, site.log


def test_an_organiser_hands_a_record_to_a_new_account(person):
    olive = person("Olive Owner", phone=True).sign_up()
    olive.press("Found a club")
    olive.fill("Name of the club", f"Crown {uuid.uuid4().hex[:6]}")
    olive.page.locator("main button").click()
    olive.tab("Members")
    cecil = person("Cecil Baptiste", phone=True).sign_up(olive.page.locator(".share input").first.input_value())
    olive.tab("Players")
    record = olive.page.get_by_role("link", name="Cecil Baptiste").first.get_attribute("href").removesuffix("manage/")
    olive.page.goto(f"{record}manage/")
    olive.press("Hand over")
    check(olive, "Hand Cecil Baptiste to a new account")
    olive.press("Make the invitation")

    cecil.page.context.clear_cookies()
    cecil.sign_up(olive.page.get_by_label("Invitation link").input_value())
    assert cecil.page.goto(f"{record}manage/").status == 200
