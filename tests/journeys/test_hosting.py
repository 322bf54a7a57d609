"""A host looks after the site, an owner deletes a club, and a programmer makes a token, all on phones."""

import re
import uuid
from zipfile import ZipFile

import httpx
import pytest
from playwright.sync_api import expect

from tests.journeys.test_getting_back_in import check, choose_password

pytestmark = pytest.mark.slow


def found_club(owner):
    name = f"Crown {uuid.uuid4().hex[:6]}"
    owner.press("Found a club")
    owner.fill("Name of the club", name)
    owner.page.locator("main button").click()
    expect(owner.page.get_by_role("navigation", name="Club")).to_be_visible()
    return name, owner.page.url


def open_row(person, name):
    person.page.locator("main").get_by_role("link", name=name).first.click()


def test_a_host_features_and_suspends_a_club_and_lets_its_owner_back_in(person, site):
    olive = person(f"Olive {uuid.uuid4().hex[:6]}", phone=True).sign_up()
    name, club = found_club(olive)
    host = person("Hazel Host", phone=True).sign_up(re.search(r"/welcome/\S+", site.log)[0])
    host.press("Write the contact page")
    host.fill("Contact", "Hazel runs this site. Write to hazel@example.org.")
    host.press("Save")
    expect(host.page.get_by_role("status")).to_contain_text("saved")
    host.page.get_by_role("navigation", name="Host").get_by_role("link", name="Clubs").click()
    open_row(host, name)
    host.press("Feature")
    expect(host.page.get_by_role("button", name="Unfeature")).to_be_visible()
    check(host, name)

    olive.page.context.clear_cookies()
    olive.page.goto("/")
    expect(olive.page.get_by_role("link", name=name)).to_be_visible()
    olive.page.locator("footer").get_by_role("link", name="Contact").click()
    expect(olive.page.get_by_role("link", name="hazel@example.org")).to_be_visible()
    open_row(host, olive.name)
    host.press("Make a one-time link")
    host.press("Make the link")
    check(host, f"A one-time link for {olive.name}")
    olive.page.goto(host.page.get_by_label("One-time link").input_value())
    choose_password(olive)

    olive.page.goto(club)
    host.press("I have sent it")
    open_row(host, name)
    host.fill("Reason", "We are looking into a complaint.")
    host.press("Suspend")
    expect(olive.page.get_by_text("We are looking into a complaint.")).to_be_visible()
    check(olive, "This club is closed")
    host.press("Lift the suspension")
    host.press("Unfeature")
    assert olive.page.goto(club).status == 200


def test_an_owner_downloads_a_club_deletes_it_takes_it_back_and_at_last_leaves(person):
    olive = person("Olive Owner", phone=True).sign_up()
    name, _ = found_club(olive)
    olive.tab("Settings")
    olive.press("Delete this club")
    with olive.page.expect_download() as download:
        olive.press("Download everything")
    assert b"Olive Owner" in ZipFile(download.value.path()).read("members.csv")
    olive.press("Delete the club")
    check(olive, f"{name} is deleted")
    olive.page.goto("/")
    open_row(olive, name)
    olive.press("Take it back")
    expect(olive.page.get_by_role("status")).to_contain_text("is back")

    olive.page.get_by_label("your account").click()
    olive.press("Delete my account")
    olive.press("Delete the club")
    expect(olive.page.get_by_role("heading", name=f"Delete {name}")).to_be_visible()
    olive.press("Delete the club")
    expect(olive.page.get_by_role("button", name="Take it back")).to_be_visible()
    olive.page.goto("/account/delete/")
    check(olive, "Delete your account")
    olive.fill("Your password", "a long phrase")
    olive.press("Delete my account")
    expect(olive.page.get_by_role("status")).to_contain_text("Your account is deleted")


def test_a_programmer_makes_a_token_and_revokes_it(person, site):
    def status():
        headers = {"Authorization": f"Bearer {token}"}
        return httpx.get(f"{site.url}/api/v1/clubs/nowhere", headers=headers, verify=False, timeout=60).status_code

    pat = person("Pat Coder", phone=True).sign_up()
    pat.page.get_by_label("your account").click()
    open_row(pat, "API tokens")
    pat.fill("What it is for", "Results script")
    pat.press("Make a token")
    check(pat, "Your new token")
    token = pat.page.get_by_label("Your new token").input_value()
    assert status() == 404
    pat.press("I have copied it")
    pat.press("Revoke")
    expect(pat.page.get_by_role("status")).to_contain_text("revoked")
    assert status() == 401
