"""Importing and replaying a long history on a real server, and the simulation behind the K schedule.

    .venv/bin/python benchmarks/ratings.py                         # embedded
    scripts/with-servers .venv/bin/python benchmarks/ratings.py    # PostgreSQL and Redis

The history is a CSV of results among 2,000 players, half of them in pairs. `allfours import` and
`allfours rebuild_ratings` are timed once each, start-up included; memory is the command's peak. The
floor reads the same file and runs Elo over it with no database. A new result is timed from its
request until its rating change can be read, as a median of 40. The largest file is then imported
again on the page, while a person plays a bot: a move is timed from its sending to its frame.
"""

import argparse
import csv
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import httpx
from websockets.sync.client import connect

# benchmarks/engine.py would otherwise shadow the package.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

from tests.support.sites import (
    MANAGE,
    Site,
)
from tournaments.ratings import elo

PLAYERS = 2000
IMPORT_SECONDS, IMPORT_MEGABYTES, REBUILD_SECONDS = 60, 500, 15
#: How much dearer a result may be in the longest history than in the shortest, and still count as the same.
SAME = 1.5
LONGEST_MOVE_SECONDS = 1.0
LEAGUE, SPREAD, GAMES_EACH, LEAGUES = 32, 50, 300, 200


def write_history(path: Path, results: int) -> None:
    chance = random.Random(results)
    names = ["".join(chance.choices("abcdefghiklmnoprstuy", k=11)) for _ in range(PLAYERS)]
    names = [f"{name[:4]} {name[4:]}".title() for name in names]
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["date", "side a", "side b", "games a", "games b"])
        for number in range(results):
            day, (a, b, c, d) = date(2015, 1, 1) + timedelta(3650 * number // results), chance.sample(names, 4)
            sides = (a, b) if number % 2 else (f"{a} & {c}", f"{b} & {d}")
            rows.writerow([day, *sides, *chance.choice([(2, 0), (2, 1), (1, 2), (0, 2)])])


def floor(path: Path) -> float:
    started = time.perf_counter()
    standings: dict[tuple[str, int], elo.PlayerRating] = defaultdict(lambda: elo.PlayerRating(1500))
    for _, *sides, won, lost in list(csv.reader(path.read_text().splitlines()))[1:]:
        seated = [[standings[name, side.count("&")] for name in side.split(" & ")] for side in sides]
        elo.rate(seated, [int(won), int(lost)])
    return time.perf_counter() - started


def command(site: Any, *arguments: str) -> tuple[float, float]:
    """Its seconds, and its peak megabytes."""
    started = time.perf_counter()
    child = subprocess.Popen([sys.executable, MANAGE, *arguments], env=site.env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    assert status == 0, arguments
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def new_result(site: Any, slug: str) -> float:
    one, other = (each["id"] for each in site.api("GET", f"/clubs/{slug}/players?limit=2")["items"])
    route, times = f"/players/{one}/rating-changes?limit=1", []
    for _ in range(40):
        had, started = site.api("GET", route)["count"], time.perf_counter()
        site.api("POST", f"/clubs/{slug}/results", sides=[[one], [other]], games=[1, 0])
        while site.api("GET", route)["count"] == had:
            pass
        times.append(time.perf_counter() - started)
    return statistics.median(times)


class Organiser:
    """Someone at the site's pages, with a club of their own."""

    def __init__(self, site: Any) -> None:
        self.url, self.http = site.url, httpx.Client(base_url=site.url, timeout=120)
        self.http.get("/account/sign-up/")
        self.post("/account/sign-up/", name="Sam", username="sam", password1="a long phrase")
        self.club = self.post("/found-a-club/", name="On the page", time_zone="UTC")

    def post(self, path: str, files: Any = None, **form: str) -> str:
        form["csrfmiddlewaretoken"] = self.http.cookies["csrftoken"]
        return self.http.post(path, data=form, files=files).headers["Location"]

    def import_file(self, path: Path) -> float:
        def reaches(state: str) -> None:
            while self.http.get(f"{page}progress/").json()["state"] != state:
                time.sleep(0.4)

        started = time.perf_counter()
        page = self.post(f"{self.club}spreadsheets/", {"file": path.read_bytes()}, kind="results")
        reaches("preview")
        columns = {f"column-{at}": name for at, name in enumerate(("date", "side_a", "side_b", "games_a", "games_b"))}
        self.post(page, None, confirm="", **columns, **{"heading-row": "1"})
        reaches("done")
        return time.perf_counter() - started

    def play(self, done: Callable[[], bool]) -> list[float]:
        """How long each move took, in games against a bot."""
        times: list[float] = []
        while not done():
            table = self.post("/play/", preset="all-fours", layout="2", seat_1="easy").rstrip("/")
            cookie = {"Cookie": f"sessionid={self.http.cookies['sessionid']}", "Origin": self.url}
            with connect(f"ws{self.url[4:]}/ws{table}", additional_headers=cookie, proxy=None) as socket:
                made, sent_at = -1, None
                while not done() and (frame := json.loads(socket.recv(60))).get("state") != "closed":
                    if frame["type"] == "table" and frame["move"] > made:
                        times += [time.perf_counter() - sent_at] if sent_at else []
                        sent_at = None
                        if legal := frame["you"]["legal"]:
                            time.sleep(0.1)
                            made, sent_at = frame["move"], time.perf_counter()
                            socket.send(json.dumps({"type": "move", "move": made, "action": legal[0]}))
        return times


def spread_of(times: list[float]) -> str:
    median, slow = (1000 * statistics.quantiles(times, n=20)[at] for at in (9, 18))
    return f"{len(times)} moves: median {median:.0f} ms, 95% in {slow:.0f} ms, slowest {1000 * max(times):.0f} ms"


def league(fixed_k: float | None, seed: int) -> tuple[float, float]:
    """The rank correlation of ratings with true strengths, and the share of ratings within their ± of the truth."""
    chance = random.Random(seed)
    strengths = [chance.gauss(0, SPREAD) for _ in range(LEAGUE)]
    standings = [elo.PlayerRating(1500) for _ in range(LEAGUE)]
    for _ in range(GAMES_EACH):
        order = chance.sample(range(LEAGUE), LEAGUE)
        for a, b in zip(order[::2], order[1::2], strict=True):
            won = int(chance.random() < elo.win_chance(strengths[a], strengths[b]))
            elo.rate([[standings[a]], [standings[b]]], [won, 1 - won], fixed_k)
    ratings = [each.rating for each in standings]
    ranks = ([sorted(values).index(value) for value in values] for values in (strengths, ratings))
    errors = [
        abs(rating - 1500 - true + statistics.fmean(strengths)) for rating, true in zip(ratings, strengths, strict=True)
    ]
    return statistics.correlation(*ranks), statistics.fmean(
        error <= elo.uncertainty(GAMES_EACH, fixed_k) for error in errors
    )


def simulate() -> None:
    print(f"{LEAGUES} leagues of {LEAGUE} players, true spread {SPREAD}, {GAMES_EACH} games each")
    for name, fixed_k in (("K = 32", 32), ("K = 16", 16), ("falling K", None)):
        correlations, covered = zip(*(league(fixed_k, seed) for seed in range(LEAGUES)), strict=True)
        error = statistics.stdev(correlations) / LEAGUES**0.5
        print(
            f"{name:10} rank correlation {statistics.fmean(correlations):.2f} ± {error:.3f}   "
            f"within the ± shown: {statistics.fmean(covered):.0%}"
        )


def measure(site: Any, folder: Path, sizes: list[int]) -> dict[str, bool]:
    print("results   import      memory  rebuild   floor  a new result")
    rows = []
    for size in sizes:
        path, slug = folder / f"{size}.csv", f"club-{size}"
        write_history(path, size)
        site.api("POST", "/clubs", name="Club", slug=slug)
        seconds, megabytes = command(site, "import", "results", str(path), "--club", slug)
        assert site.api("GET", f"/clubs/{slug}/results?limit=1")["count"] == size
        one = new_result(site, slug)
        rebuilt = command(site, "rebuild_ratings", "--club", slug)[0]
        print(
            f"{size:7,} {seconds:6.1f} s {megabytes:8.0f} MB {rebuilt:6.1f} s "
            f"{floor(path):5.1f} s {1000 * one:10.0f} ms"
        )
        rows.append((seconds / size, rebuilt / size, one))
        # The edition that the rebuild replaced is deleted in the background, which would slow the next figure.
        time.sleep(6 + size / 12_000)

    player = site.api("GET", f"/clubs/{slug}/players?limit=1")["items"][0]["id"]
    pages = {
        "leaderboard": "ratings/?pool=pairs",
        "leaderboard in 2020": "ratings/?pool=pairs&on=2020-01-01",
        "home": "",
    }
    for name, page in {
        **{name: f"/clubs/{slug}/{page}" for name, page in pages.items()},
        "player": f"/players/{player}/",
    }.items():
        times = [httpx.get(site.url + page, timeout=60).raise_for_status().elapsed.total_seconds() for _ in range(5)]
        print(f"page: {name:20}{1000 * statistics.median(times):5.0f} ms")

    sam, until = Organiser(site), time.monotonic() + 10
    print(f"a live table, alone:           {spread_of(sam.play(lambda: time.monotonic() > until))}")
    with ThreadPoolExecutor() as pool:
        importing = pool.submit(sam.import_file, path)
        moves = sam.play(importing.done)
    print(f"a live table, during an import: {spread_of(moves)}")
    print(f"that import, from upload to ratings: {importing.result():.1f} s")
    return {
        f"import in {IMPORT_SECONDS} s": max(seconds, importing.result()) < IMPORT_SECONDS,
        f"import in {IMPORT_MEGABYTES} MB": megabytes < IMPORT_MEGABYTES,
        f"rebuild in {REBUILD_SECONDS} s": rebuilt < REBUILD_SECONDS,
        "time grows linearly": all(rows[-1][at] < SAME * min(row[at] for row in rows) for at in (0, 1)),
        "a new result costs the same": rows[-1][2] < SAME * rows[0][2],
        f"no move waits {LONGEST_MOVE_SECONDS:g} s": max(moves) < LONGEST_MOVE_SECONDS,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--results", type=int, nargs="+", default=[10_000, 30_000, 100_000])
    parser.add_argument("--only", choices=["speed", "simulation"])
    options, targets = parser.parse_args(), {}
    if options.only != "simulation":
        with tempfile.TemporaryDirectory() as folder, Site(Path(folder), ALLFOURS_PACE="0.02") as site:
            site.start()
            print("PostgreSQL, Redis and a separate worker" if site.split else "Embedded")
            targets = measure(site, Path(folder), sorted(options.results))
            assert "Traceback" not in site.log, site.log
    for name, met in targets.items():
        print(f"{name}: {'met' if met else 'MISSED'}")
    if options.only != "speed":
        simulate()
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
