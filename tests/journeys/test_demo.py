"""Every kind of page in the sample club is accessible: on a phone in dark mode, and on a desktop in light mode."""

import re

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.journeys.people import DESKTOP, PHONE
from tests.support.sites import FAST, Site


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path, embedded=True, **FAST) as site:
        site.start("--demo")
        yield site
    assert "Traceback" not in site.log, site.log


def faults_on_both_screens(page):
    """Return the faults of a page that is open on a dark phone, and then its faults on a light desktop."""

    def switch_to(screen, color_scheme):
        page.set_viewport_size(screen["viewport"])
        page.emulate_media(color_scheme=color_scheme)
        page.evaluate("new Promise(requestAnimationFrame)")

    faults = [("phone", *fault) for fault in accessibility_faults(page)]
    switch_to(DESKTOP, "light")
    faults += [("desktop", *fault) for fault in accessibility_faults(page)]
    switch_to(PHONE, "dark")
    return faults


def kind_of(link):
    """Return a pattern that pages of one kind share. Each competition is its own kind, because formats differ."""
    if re.fullmatch(r"/competitions/\d+/", link):
        return link
    return re.sub(r"\d+|(?<=/tables/)\w+|(?<=/deals/)\w+|(?<=^/rules/)[\w-]+|next=.*", "*", link)


@pytest.mark.slow
def test_every_kind_of_page_is_accessible_and_fits(person, site):
    ann, faults = person("Ann Lee", phone=True, color_scheme="dark"), {}
    for path in ("/", "/account/sign-up/", "/account/sign-in/", "/nowhere/"):
        ann.page.goto(path)
        faults[f"{path} signed out"] = faults_on_both_screens(ann.page)
    ann.sign_in(*re.search(r"owner +username (\S+) +password (\S+)", site.log).groups())
    expect(ann.page.get_by_role("link", name="Play", exact=True)).to_be_visible()

    to_visit, kinds = ["/"], {"/"}
    while to_visit:
        path = to_visit.pop()
        assert ann.page.goto(path).status == 200, path
        if re.fullmatch(r"/tables/\w+/", path):
            expect(ann.page.locator(".score").first).to_be_visible()
        faults[path] = faults_on_both_screens(ann.page)
        for link in ann.page.locator("a[href^='/']:not([download]), .subtabs a, .standings a").evaluate_all(
            "links => links.filter(link => !link.closest('li[hidden]')).map(link => link.pathname + link.search)"
        ):
            if kind_of(link) not in kinds and not link.startswith("/api/"):
                kinds.add(kind_of(link))
                to_visit.append(link)
    assert len(faults) > 25
    assert {path: rules for path, rules in faults.items() if rules} == {}


@pytest.mark.slow
def test_the_check_finds_faults_on_each_screen(chromium):
    style = "@media (prefers-color-scheme: light) and (min-width: 1000px) { p { color: #eee; width: 2000px } }"
    with chromium.new_context(**PHONE, color_scheme="dark") as context:
        page = context.new_page()
        page.set_content(
            '<!doctype html><html lang="en"><title>Faulty</title><meta name="viewport" content="width=device-width">'
            f"<style>{style}</style><main><p>Some text</p><input></main>"
        )
        assert [fault[:2] for fault in faults_on_both_screens(page)] == [
            ("phone", "label"),
            ("desktop", "color-contrast"),
            ("desktop", "wider than the screen"),
        ]
