"""Checks that a page in a browser is accessible and fits its screen."""

import os

from axe_playwright_python.base import AXE_SCRIPT

#: These options skip work that no serious rule needs, such as fetching the style sheets again.
OPTIONS = {"resultTypes": ["violations"], "selectors": False, "preload": False}


def accessibility_faults(page):
    """Return the page's serious accessibility faults, as pairs of a rule's name and the markup that breaks it."""
    faults = [] if os.environ.get("ALLFOURS_TEST_SKIP_AXE") else _run_axe(page)
    if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
        faults.append(("wider than the screen", ""))
    return faults


def _run_axe(page):
    # The markup is the same at any width, so a phone gets every rule and a wide screen only the check of colours.
    only = {"runOnly": ["color-contrast"]} if page.viewport_size["width"] > 400 else {}
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    violations = page.evaluate("async options => (await axe.run(options)).violations", OPTIONS | only)
    return [(rule["id"], rule["nodes"][0]["html"]) for rule in violations if rule["impact"] in ("serious", "critical")]
