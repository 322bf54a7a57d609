"""Copying for a chat where there is no clipboard API, and printing a poster."""

import re

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults


@pytest.mark.slow
def test_the_fixtures_are_copied_on_plain_http_and_the_longest_poster_fills_one_page(hall, person, site):
    words = {"name": "Winter Warmer " * 5, "venue": "Memorial Hall, " * 13, "description": "Bring a partner. " * 110}
    match = hall.match(**words, starts_at="2099-01-03T19:30")
    olive = hall.sign_in(person("Olive", phone=True))
    page, path = olive.page, f"/competitions/{match.event}/"
    page.goto(path)
    assert page.evaluate("navigator.clipboard") is None
    olive.press("Copy the fixtures")
    expect(page.get_by_text("Copied. Paste it into your chat.")).to_be_visible()
    assert accessibility_faults(page) == []
    page.goto(f"{path}settings/")
    box = page.get_by_label("Description")
    box.fill("")
    box.press("ControlOrMeta+V")
    heading, fixtures = box.input_value().split("\n\n", 1)
    assert "The next fixtures\nSaturday 3 January 2099" in heading
    assert fixtures == f"Final\nAnn Lee v Bo King\n\n{site.url}{path}"

    page.goto(f"{path}poster/")
    assert [len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")] == [1, 1]
