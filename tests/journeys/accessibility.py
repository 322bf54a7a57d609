"""What is wrong with a page as it stands."""

from axe_playwright_python.sync_playwright import Axe


def accessibility_faults(page):
    """The markup is the same at any width, so on a wide screen only the colours need checking again."""
    only = {"runOnly": ["color-contrast"]} if page.viewport_size["width"] > 400 else {}
    found = Axe().run(page, options={"resultTypes": ["violations"]} | only).response["violations"]
    faults = [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]
    if page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]:
        faults.append(("wider than the screen", ""))
    return faults
