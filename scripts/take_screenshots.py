"""Take the manual's screenshots, by using a throwaway site with the sample club in Chromium.

    scripts/screenshots [--output FOLDER] [JOB ...]

Look at each image before you commit it. The live game is dealt at random, so its two images differ on every run.
"""

import argparse
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import FloatRect, Page, expect, sync_playwright

from tests.journeys.conftest import BROWSERS, QUIET
from tests.journeys.people import Person, play_until
from tests.support.sites import FAST, Site

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
WIDTH = 1000
#: The controls that a live table shows when it is waiting for this player.
DECISIONS = "[data-next], [data-action], .playable, .pickable"
SPREADSHEET = """Date,Home,Away,Score
14/01/2025,Ann Lee,Bo King,3-1
14/01/2025,Cecil Baptiste,Dolores Khan,2-3
21/01/2025,Errol Finch,Mavis Newcomer,3-0
"""


@dataclass
class Studio:
    """A studio holds the site, and the sample club's owner signed in on a desktop and on a phone."""

    site: Any
    desktop: Any
    phone: Any
    output: Path

    def save(self, page: Page, name: str, clip: FloatRect | None = None) -> None:
        page.screenshot(path=self.output / f"{name}.png", animations="disabled", clip=clip)
        print(f"{name}.png")

    def save_content(self, name: str, height: int) -> None:
        """Save the top `height` pixels of the desktop's page. Leaving out the site's header keeps the file small."""
        page = self.desktop.page
        page.set_viewport_size({"width": WIDTH, "height": 1400})
        page.mouse.move(0, 0)
        page.evaluate("scrollTo(0, 0)")
        top = page.locator("main").bounding_box()["y"]
        self.save(page, name, {"x": 0, "y": top, "width": WIDTH, "height": height})


def knockout(studio: Studio) -> None:
    page = studio.desktop.page
    page.goto("/clubs/sample/")
    studio.desktop.tab("Events")
    page.locator("main").get_by_role("link", name="Pairs Shield").first.click()
    studio.save_content("knockout", 760)


def league(studio: Studio) -> None:
    page = studio.desktop.page
    page.goto("/clubs/sample/")
    page.get_by_role("link", name="Pub League Season 2").first.click()
    studio.save_content("league_table", 780)


def ratings(studio: Studio) -> None:
    studio.desktop.page.goto("/clubs/sample/ratings/")
    studio.save_content("ratings", 600)


def spreadsheet(studio: Studio) -> None:
    page = studio.desktop.page
    page.goto("/clubs/sample/spreadsheets/?kind=results")
    page.locator("textarea").fill(SPREADSHEET)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".read-back li").first).to_be_visible()
    studio.save_content("import_preview", 600)


def hall(studio: Studio) -> None:
    """Run a pairs night in a hall, from check-in to the first results."""
    api, owner, page = studio.site.api, studio.desktop, studio.desktop.page
    plan = {"name": "Friday Pairs", "format": "knockout", "preset": "trinidad", "entry_kind": "pair", "best_of": 3}
    route = f"/competitions/{api('POST', '/clubs/sample/competitions', **plan)['id']}"
    names = ("Mavis Clarke", "Neil Boyce", "Olga Singh", "Percy Ward")
    for name in names:
        api("POST", "/clubs/sample/players", name=name)
    people = [player["id"] for player in api("GET", "/clubs/sample/players")["items"] if not player["bot"]]
    for pair in zip(people[:8], people[8:16], strict=True):
        api("POST", f"{route}/entries", players=pair)

    page.goto(f"{route}/hall/")
    page.locator("[name=tables]").fill("4")
    owner.press("Save")
    page.goto(f"{route}/desk/")
    for row in (0, 1, 3, 4):
        for mark in ("checked_in", "paid")[: 1 + (row != 1)]:
            page.locator(".arrival").nth(row).locator(f"[name={mark}]").click()
            expect(page.locator(".arrival").nth(row).locator(f"[name={mark}]")).to_have_attribute("value", "no")
    expect(page.locator("#tally")).to_contain_text("4 of 8 here · 3 paid")
    studio.save_content("desk", 1000)

    api("POST", f"{route}/start")
    page.goto(f"{route}/board/")
    expect(page.locator(".at-table")).to_have_count(4)
    page.set_viewport_size({"width": WIDTH, "height": WIDTH * 9 // 16})
    page.goto(f"{route}/screen/")
    studio.save(page, "big_screen")

    first, second, *_ = (match["id"] for match in api("GET", f"{route}/matches")["items"] if match["state"] == "ready")
    page.goto(f"/matches/{first}/")
    page.get_by_role("radio").nth(1).check()
    studio.save_content("enter_result", 725)

    pad = studio.phone.page
    pad.goto(f"/matches/{second}/scorepad/")
    for award, side in {"high": 0, "low": 1, "jack": 0, "game": 0}.items():
        pad.locator(f"[name={award}][value='{side}']").check()
    studio.phone.press("Count the hand")
    expect(pad.locator("[data-score]")).to_have_text(["3", "1"])
    expect(pad.get_by_text("Not sent")).to_have_count(0)
    pad.evaluate("scrollTo(0, 0)")
    studio.save(pad, "scorepad")


def live_game(studio: Studio) -> None:
    """Play a game with three bots, take a hint in the middle of a trick, and review the game."""
    player, page = studio.phone, studio.phone.page
    player.host("partnership", target=7)
    while True:
        page.locator(f"{DECISIONS}, #when-closed").filter(visible=True).first.wait_for()
        if page.locator(".playable").count() > 1 and page.locator("#trick .card").count() > 1:
            break
        if player.sees("#when-closed"):
            # The game ended without offering a choice of cards in the middle of a trick.
            player.host("partnership", target=7)
        else:
            player.take_turn()
    player.press("Hint")
    expect(page.locator("#hint")).to_contain_text("Play the")
    studio.save(page, "live_table")

    play_until(lambda: player.sees("#when-closed"), player)
    player.press("Review")
    expect(page.get_by_role("heading", name="Chance of winning")).to_be_visible(timeout=120_000)
    studio.save(page, "review")


JOBS: dict[str, Callable[[Studio], None]] = {
    job.__name__: job for job in (knockout, league, ratings, spreadsheet, hall, live_game)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}; by default, all")
    parser.add_argument("--output", type=Path, default=IMAGES, help="the folder for the images")
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(JOBS):
        parser.error(f"There is no job called {min(unknown)}. Choose from {', '.join(JOBS)}.")
    if (chromium := next(filter(None, map(shutil.which, BROWSERS)), None)) is None:
        sys.exit("The screenshots need Chromium, and it is not on the PATH.")

    expect.set_options(timeout=30_000)
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder), embedded=True, **FAST) as site,
        sync_playwright() as playwright,
    ):
        site.start("--demo")
        account = re.search(r"owner +username (\S+) +password (\S+)", site.log)
        assert account, site.log
        site.client.headers["Authorization"] = f"Bearer {site.token(account[1])}"
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        desktop = Person(browser, site, "Ann Lee").sign_in(*account.groups())
        expect(desktop.page.get_by_label("your account")).to_be_visible()
        phone = Person(browser, site, "Ann Lee", phone=True, storage_state=desktop.page.context.storage_state())
        for name in options.jobs or JOBS:
            JOBS[name](Studio(site, desktop, phone, options.output))


if __name__ == "__main__":
    main()
