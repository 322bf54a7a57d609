import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.journeys.people import Person

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
#: A made-up name for this machine. Unlike a loopback address, a browser does not count it as a secure context.
HALL_HOST = "hall.test"
AS_A_HALL = [f"--host-resolver-rules=MAP {HALL_HOST} 127.0.0.1", "--no-proxy-server"]
#: Chromium's own toolbar pages, and a GPU drawn in software, would double the processor time of a journey.
#: This list replaces Playwright's, so its last line repeats those of Playwright's that keep off the network.
UNWANTED = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,"
    "SpareRendererForSitePerProcess,RenderDocument,PaintHolding,"
    "HttpsUpgrades,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,AimEnabled,PreconnectToSearch"
)


@pytest.fixture(scope="package")
def chromium():
    names = (os.environ.get("ALLFOURS_TEST_BROWSER", ""), "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("needs Chromium on the PATH, or its path in ALLFOURS_TEST_BROWSER")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=[*QUIET, *AS_A_HALL, "--disable-gpu", f"--disable-features={UNWANTED}"]
        )


@pytest.fixture
def person(chromium, site):
    """Makes people, each with a browser of their own. None may meet a script error or ask another origin."""
    people = []

    def make(name, site=site, **options):
        people.append(Person(chromium, site, name, **options))
        return people[-1]

    yield make
    for each in people:
        each.page.context.close()
    assert [fault for each in people for fault in each.faults] == []
