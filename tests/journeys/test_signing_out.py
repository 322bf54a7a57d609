"""Signing out in one tab ends the seat in another, which says why."""

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults


@pytest.mark.slow
def test_other_tabs_say_why_they_lost_their_place(person):
    ann = person("Ann Lee", phone=True).sign_up()
    table = ann.host("all-fours")
    expect(ann.page.locator("#hand button")).to_have_count(6)
    other_tab = ann.page.context.new_page()
    other_tab.goto("/account/")
    other_tab.get_by_role("button", name="Sign out").click()

    why = ann.page.get_by_role("alert").filter(has_text="Your sign-in ended")
    expect(why).to_be_in_viewport()
    expect(ann.page.locator(".seat").first).to_be_visible()
    assert (ann.page.url, ann.hand()) == (table, [])
    assert accessibility_faults(ann.page) == []
    ann.press("OK")
    expect(why).to_have_count(0)
    ann.page.reload()
    expect(ann.page.locator(".seat").first).to_be_visible()
    expect(why).to_have_count(0)
