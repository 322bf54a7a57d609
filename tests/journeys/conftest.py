"""The browser that the journeys share, and the people who use it."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.journeys.people import Person

#: The headless shell comes first, because it does the same work in little more than half the processor time.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
#: A made-up name for this machine. A browser counts a loopback address as a secure context, but not this name.
HALL_HOST = "hall.test"
AS_A_HALL = [f"--host-resolver-rules=MAP {HALL_HOST} 127.0.0.1", "--no-proxy-server"]
#: Chromium's own toolbar pages, and a GPU drawn in software, would double the processor time of a journey.
#: This list replaces Playwright's own, so the last line repeats Playwright's entries that prevent network access.
UNWANTED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,"
    "SpareRendererForSitePerProcess,RenderDocument,PaintHolding,"
    "HttpsUpgrades,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,AimEnabled,PreconnectToSearch"
)
#: A page lives for so short a time that optimising its scripts, chiefly axe, costs more than it saves.
UNOPTIMISED = "--js-flags=--no-opt --no-maglev"


@pytest.fixture(scope="package")
def chromium():
    names = (os.environ.get("ALLFOURS_TEST_BROWSER", ""), *BROWSERS)
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("needs Chromium on the PATH, or its path in ALLFOURS_TEST_BROWSER")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path,
            args=[*QUIET, *AS_A_HALL, "--disable-gpu", UNOPTIMISED, f"--disable-features={UNWANTED}"],
        )


@pytest.fixture
def person(chromium, site):
    """Return a function that makes a `Person`. A script error or a request to another origin fails the test."""
    people = []

    def make(name, site=site, **options):
        people.append(Person(chromium, site, name, **options))
        return people[-1]

    yield make
    for visitor in people:
        visitor.page.context.close()
    assert [fault for visitor in people for fault in visitor.faults] == []
