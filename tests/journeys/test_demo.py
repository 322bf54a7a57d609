"""Every kind of page in the sample club is accessible: on a phone in dark mode, and on a desktop in light mode."""

import re

import pytest
from playwright.sync_api import expect

from tests.journeys.accessibility import accessibility_faults
from tests.support.sites import FAST, Site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("demo"), embedded=True, **FAST) as site:
        site.start("--demo")
        yield site
    assert "Traceback" not in site.log, site.log


@pytest.mark.parametrize("look", [{"phone": True, "color_scheme": "dark"}, {}], ids=["phone", "desktop"])
@pytest.mark.slow
def test_every_kind_of_page_is_accessible_and_fits(person, site, look):
    ann, faults = person("Ann Lee", **look), {}
    for path in ("/", "/account/sign-up/", "/account/sign-in/", "/nowhere/"):
        ann.page.goto(path)
        faults[f"{path} signed out"] = accessibility_faults(ann.page)
    ann.sign_in(*re.search(r"owner +username (\S+) +password (\S+)", site.log).groups())
    expect(ann.page.get_by_role("link", name="Play", exact=True)).to_be_visible()

    due, kinds = ["/"], {"/"}
    while due:
        path = due.pop()
        assert ann.page.goto(path).status == 200, path
        if re.fullmatch(r"/tables/\w+/", path):
            expect(ann.page.locator(".score").first).to_be_visible()
        faults[path] = accessibility_faults(ann.page)
        for link in ann.page.locator("a[href^='/'], .subtabs a, .standings a").evaluate_all(
            "links => links.filter(link => !link.closest('li[hidden]')).map(link => link.pathname + link.search)"
        ):
            # Every competition is visited, because formats differ. Other pages are visited once for each kind.
            kind = (
                link
                if re.fullmatch(r"/competitions/\d+/", link)
                else re.sub(r"\d+|(?<=/tables/)\w+|(?<=^/rules/)[\w-]+|next=.*", "*", link)
            )
            if kind not in kinds and not link.startswith("/api/"):
                kinds.add(kind)
                due.append(link)
    assert len(faults) > 25
    assert {path: rules for path, rules in faults.items() if rules} == {}
