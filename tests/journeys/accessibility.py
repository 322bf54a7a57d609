"""Checks that a page in a browser is accessible and fits its screen."""

import os

from axe_playwright_python.base import AXE_SCRIPT

#: These options skip work that no serious rule needs, such as fetching the style sheets again.
OPTIONS = {"resultTypes": ["violations"], "selectors": False, "preload": False}
DEFINE_LOADER = f"void (window.loadAxe = () => {{{AXE_SCRIPT}\n}})"
#: Each rule has one impact. The lesser rules' faults would be ignored, so those rules are not run.
FIND_VIOLATIONS = """async options => {
  if (!window.axe) loadAxe();
  const lesser = axe._audit.rules.filter(rule => ["minor", "moderate"].includes(rule.impact));
  const rules = Object.fromEntries(lesser.map(rule => [rule.id, { enabled: false }]));
  return (await axe.run({ ...options, rules })).violations;
}"""


def accessibility_faults(page):
    """Return the page's serious accessibility faults, as pairs of a rule's name and the markup that breaks it."""
    faults = [] if os.environ.get("ALLFOURS_TEST_SKIP_AXE") else _run_axe(page)
    if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
        faults.append(("wider than the screen", ""))
    return faults


def _run_axe(page):
    # The markup is the same at any width, so a phone gets every rule and a wide screen only the check of colours.
    only = {"runOnly": ["color-contrast"]} if page.viewport_size["width"] > 400 else {}
    if not page.evaluate("'loadAxe' in window"):
        page.evaluate(DEFINE_LOADER)
        # Chromium compiles an init script once for all the tab's later pages, but an evaluated script every time.
        page.add_init_script(DEFINE_LOADER)
    violations = page.evaluate(FIND_VIOLATIONS, OPTIONS | only)
    return [(rule["id"], rule["nodes"][0]["html"]) for rule in violations if rule["impact"] in ("serious", "critical")]
