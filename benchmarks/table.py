"""Measures the table page's size, how soon a tapped card moves, and how a flood of messages affects another table.

    .venv/bin/python benchmarks/table.py    # needs Chromium on the PATH

A tap is timed from its click to the next painted frame, on a phone-sized page whose processor is slowed four times. The
floor is a click that does nothing. The flood is five connections that send `sync` in bursts of 200, and connect again
whenever they are closed; meanwhile a move at another table is timed to its answer.
"""

import gzip
import json
import logging
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from multiprocessing import Process
from pathlib import Path
from typing import Any

from playwright.sync_api import Response, sync_playwright
from websockets.exceptions import WebSocketException

# benchmarks/engine.py would otherwise shadow the package.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

from tests.games.live import test_consumers as sockets
from tests.journeys.conftest import QUIET
from tests.journeys.people import Person, play_until
from tests.support.sites import Site

TARGET_BYTES = 200_000
TIMER = """
  window.taps = { played: [], idle: [] };
  addEventListener("click", (event) => {
    const kind = event.target.closest(".lifted") ? "played" : event.target.closest("h1") && "idle";
    if (kind) requestAnimationFrame(() => setTimeout(() => taps[kind].push(performance.now() - event.timeStamp)));
  }, true);
"""


def describe_times(milliseconds: list[float]) -> str:
    return f"median {statistics.median(milliseconds):.0f} ms, 95% {statistics.quantiles(milliseconds, n=20)[-1]:.0f} ms"


def measure_in_browser(site: Any) -> int:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        link = Person(browser, site, "Host").host("all-fours")
        page, loaded = Person(browser, site, "Visitor", phone=True).page, list[Response]()
        page.on("response", lambda response: loaded.append(response))
        page.goto(link, wait_until="networkidle")
        bodies = [page.request.get(response.url).body() for response in loaded]
        weight = sum(len(gzip.compress(body)) for body in bodies)
        print(f"page: {len(bodies)} files, {sum(map(len, bodies)) / 1000:.0f} KB, {weight / 1000:.0f} KB gzipped")

        ann = Person(browser, site, "Ann", phone=True, reduced_motion="no-preference")
        ann.page.add_init_script(TIMER)
        ann.host("yorkshire", layout=2, target=999)
        ann.page.context.new_cdp_session(ann.page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        play_until(lambda: ann.page.evaluate("taps.played.length") >= 60, ann)
        for _ in range(60):
            ann.page.locator("h1").tap()
        taps = ann.page.evaluate("taps")
        print(f"a tapped card: {describe_times(taps['played'])}; floor: {describe_times(taps['idle'])}")
    return weight


def time_moves(player: Any, count: int = 120) -> list[float]:
    form = {"preset": "yorkshire", "layout": "2", "yorkshire-target": "999"}
    times: list[float] = []
    with player.socket(player.post("/play/", **form).headers["Location"]) as socket:
        while len(times) < count:
            frame = sockets.until(socket, sockets.my_turn)
            started = time.perf_counter()
            socket.send(json.dumps({"type": "move", "move": frame["move"], "action": frame["you"]["legal"][0]}))
            answer = sockets.until(socket, lambda later, seen=frame["move"]: later.get("move", 0) > seen)
            times.append(1000 * (time.perf_counter() - started))
            if sockets.my_turn(answer):
                socket.send(json.dumps({"type": "sync"}))
    return times


def flood(site: Any, table: str) -> None:
    logging.getLogger("websockets").setLevel(logging.CRITICAL)
    while True:
        with suppress(WebSocketException, OSError), sockets.open_socket(site, table, max_queue=None) as socket:
            for _ in range(200):
                socket.send('{"type": "sync"}')
            sockets.until(socket, lambda frame: False)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), ALLFOURS_PACE="0.02") as site:
        site.start()
        weight, player = measure_in_browser(site), sockets.Person(site)
        print(f"a move, alone: {describe_times(time_moves(player))}")
        table = player.post("/play/now/").headers["Location"]
        flooders = [Process(target=flood, args=(site, table), daemon=True) for _ in range(5)]
        for flooder in flooders:
            flooder.start()
        print(f"a move, beside a flood: {describe_times(time_moves(player))}")
        for flooder in flooders:
            flooder.kill()
    print(f"Target of {TARGET_BYTES // 1000} KB: {'met' if weight < TARGET_BYTES else 'missed'}")
    return 0 if weight < TARGET_BYTES else 1


if __name__ == "__main__":
    sys.exit(main())
