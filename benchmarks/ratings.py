"""Times a long history of results on a real server, and runs the simulation behind the K schedule.

    .venv/bin/python benchmarks/ratings.py                         # embedded
    scripts/with-servers .venv/bin/python benchmarks/ratings.py    # PostgreSQL and Redis
    .venv/bin/python benchmarks/ratings.py --only rebuild --results 100000

The history is a CSV of results among 2,000 players, half of them in pairs. The parts are:

    import      `allfours import`, timed once with its start-up, and its peak memory. Then a new result is timed from
                its request until its rating change can be read, as a median of 40.
    rebuild     `allfours rebuild_ratings`, with its start-up. The floor reads the same file and runs Elo over it with
                no database. They take turns, and each figure is a median of 3.
    pages       The pages that show ratings, in the club with the longest history.
    live        The largest file is imported on the page while a person plays a bot. Each move is timed from its
                sending to its frame.
    api         2,000 results from the API, against the same results as a CSV download, as medians of 9.
    simulation  Simulated leagues, rated with a fixed K and with the falling K.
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
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import httpx
from websockets.sync.client import connect

# benchmarks/engine.py would otherwise shadow the package.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

from tests.support.sites import MANAGE, Site
from tournaments.ratings import elo

PLAYERS = 2000
PARTS = ("import", "rebuild", "pages", "live", "api", "simulation")
#: The targets for the import and the rebuild are checked only if the longest history has this many results.
TARGET_SIZE = 100_000
#: The import's targets are half of the 31 s (embedded) and 46 s (PostgreSQL) that the first release took.
IMPORT_SECONDS = {"embedded": 15.5, "split": 23}
IMPORT_MEGABYTES, PAGE_IMPORT_SECONDS = 500, 60
REBUILD_TIMES_FLOOR = 4
API_RESULTS, API_TIMES_CSV = 2000, 2
#: A cost per result counts as constant if it grows by less than this factor from the shortest history to the longest.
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
    """Run a management command, and return its seconds and its peak memory in megabytes."""
    started = time.perf_counter()
    child = subprocess.Popen([sys.executable, MANAGE, *arguments], env=site.env, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    assert status == 0, arguments
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def new_result(site: Any, slug: str) -> float:
    one, other = (player["id"] for player in site.api("GET", f"/clubs/{slug}/players?limit=2")["items"])
    route, times = f"/players/{one}/rating-changes?limit=1", []
    for _ in range(40):
        had, started = site.api("GET", route)["count"], time.perf_counter()
        site.api("POST", f"/clubs/{slug}/results", sides=[[one], [other]], games=[1, 0])
        while site.api("GET", route)["count"] == had:
            pass
        times.append(time.perf_counter() - started)
    return statistics.median(times)


class Organiser:
    """A user who signs up, founds a club and works through the site's pages."""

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
        """Play games against a bot until `done()`, and return how long each move took."""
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
                        elif frame["count"]:
                            # A person who plays alone must ask for the next deal.
                            made = frame["move"]
                            socket.send(json.dumps({"type": "ready", "move": made}))
        return times


def spread_of(times: list[float]) -> str:
    median, slow = (1000 * statistics.quantiles(times, n=20, method="inclusive")[at] for at in (9, 18))
    return f"{len(times)} moves: median {median:.0f} ms, 95% in {slow:.0f} ms, slowest {1000 * max(times):.0f} ms"


def league(fixed_k: float | None, seed: int) -> tuple[float, float]:
    """Return the ratings' rank correlation with the true strengths, and the share within their ± of the truth."""
    chance = random.Random(seed)
    strengths = [chance.gauss(0, SPREAD) for _ in range(LEAGUE)]
    standings = [elo.PlayerRating(1500) for _ in range(LEAGUE)]
    for _ in range(GAMES_EACH):
        order = chance.sample(range(LEAGUE), LEAGUE)
        for a, b in zip(order[::2], order[1::2], strict=True):
            won = int(chance.random() < elo.win_chance(strengths[a], strengths[b]))
            elo.rate([[standings[a]], [standings[b]]], [won, 1 - won], fixed_k)
    ratings = [player.rating for player in standings]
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


def import_history(site: Any, folder: Path, size: int, slug: str) -> tuple[Path, float, float]:
    """Import a new history into a new club. Return the file, and the import's seconds and peak megabytes."""
    path = folder / f"{size}.csv"
    write_history(path, size)
    site.api("POST", "/clubs", name="Club", slug=slug)
    seconds, megabytes = command(site, "import", "results", str(path), "--club", slug)
    assert site.api("GET", f"/clubs/{slug}/results?limit=1")["count"] == size
    return path, seconds, megabytes


def time_rebuild(site: Any, slug: str, path: Path, size: int) -> tuple[float, float]:
    """Return the seconds of the floor, and of a rebuild just after it."""
    seconds = floor(path), command(site, "rebuild_ratings", "--club", slug)[0]
    # The ledger that the rebuild replaced is deleted in the background, which would slow the next figure.
    time.sleep(6 + size / 12_000)
    return seconds


def measure_histories(site: Any, folder: Path, sizes: list[int], parts: Sequence[str]) -> dict[str, bool]:
    imports, rebuilds, new_results, targets = [], [], [], {}
    for size in sizes:
        slug = f"club-{size}"
        path, seconds, megabytes = import_history(site, folder, size, slug)
        if "import" in parts:
            imports.append(seconds / size)
            new_results.append(new_result(site, slug))
            print(
                f"import {size:7,}: {seconds:5.1f} s, {megabytes:.0f} MB; a new result {1000 * new_results[-1]:.0f} ms"
            )
        if "rebuild" in parts:
            runs = [time_rebuild(site, slug, path, size) for _ in range(3)]
            least, rebuilt = map(statistics.median, zip(*runs, strict=True))
            rebuilds.append(rebuilt / size)
            print(f"rebuild {size:7,}: {rebuilt:5.1f} s, floor {least:.2f} s, {rebuilt / least:.1f} times the floor")
    if imports and size == TARGET_SIZE:
        limit = IMPORT_SECONDS["split" if site.split else "embedded"]
        targets[f"import: {seconds:.1f} s, target {limit:g} s"] = seconds <= limit
        targets[f"import: {megabytes:.0f} MB, target {IMPORT_MEGABYTES} MB"] = megabytes < IMPORT_MEGABYTES
    if rebuilds and size == TARGET_SIZE:
        ratio = rebuilt / least
        targets[f"rebuild: {ratio:.1f} times its floor, target {REBUILD_TIMES_FLOOR}"] = ratio <= REBUILD_TIMES_FLOOR
    for name, costs in (("import", imports), ("rebuild", rebuilds), ("a new result", new_results)):
        if len(costs) > 1:
            growth = costs[-1] / min(costs)
            targets[f"{name}: {growth:.2f} times the least cost per result, target {SAME}"] = growth < SAME
    if "pages" in parts:
        measure_pages(site, slug)
    return targets


def measure_pages(site: Any, slug: str) -> None:
    player = site.api("GET", f"/clubs/{slug}/players?limit=1")["items"][0]["id"]
    pages = {
        "leaderboard": f"/clubs/{slug}/ratings/?pool=pairs",
        "leaderboard in 2020": f"/clubs/{slug}/ratings/?pool=pairs&on=2020-01-01",
        "home": f"/clubs/{slug}/",
        "player": f"/players/{player}/",
    }
    for name, page in pages.items():
        times = [httpx.get(site.url + page, timeout=60).raise_for_status().elapsed.total_seconds() for _ in range(5)]
        print(f"page: {name:20}{1000 * statistics.median(times):5.0f} ms")


def measure_live(sam: Organiser, folder: Path, size: int) -> dict[str, bool]:
    write_history(path := folder / "live.csv", size)
    until = time.monotonic() + 10
    print(f"a live table, alone:           {spread_of(sam.play(lambda: time.monotonic() > until))}")
    with ThreadPoolExecutor() as pool:
        importing = pool.submit(sam.import_file, path)
        moves = sam.play(importing.done)
    print(f"a live table, during an import: {spread_of(moves)}")
    seconds, slowest = importing.result(), max(moves)
    return {
        f"import on the page: {seconds:.1f} s, target {PAGE_IMPORT_SECONDS} s": seconds < PAGE_IMPORT_SECONDS,
        f"slowest move: {slowest:.2f} s, target {LONGEST_MOVE_SECONDS:g} s": slowest < LONGEST_MOVE_SECONDS,
    }


def measure_api(site: Any, sam: Organiser, folder: Path) -> dict[str, bool]:
    club = sam.post("/found-a-club/", name="Listed", time_zone="UTC")
    slug = club.strip("/").rpartition("/")[2]
    write_history(path := folder / "api.csv", API_RESULTS)
    command(site, "import", "results", str(path), "--club", slug)
    token = subprocess.check_output([sys.executable, MANAGE, "token", "sam"], env=site.env, text=True).strip()
    api_times, csv_times = [], []
    for _ in range(9):
        listed = site.client.get(f"/clubs/{slug}/results", headers={"Authorization": f"Bearer {token}"})
        download = sam.http.get(f"{club}results.csv").raise_for_status()
        assert len(listed.raise_for_status().json()["items"]) == len(download.text.splitlines()) - 1 == API_RESULTS
        api_times.append(listed.elapsed.total_seconds())
        csv_times.append(download.elapsed.total_seconds())
    api, as_csv = statistics.median(api_times), statistics.median(csv_times)
    print(f"{API_RESULTS:,} results: {1000 * api:.0f} ms from the API, {1000 * as_csv:.0f} ms as CSV")
    return {f"API: {api / as_csv:.1f} times the CSV, target {API_TIMES_CSV}": api <= API_TIMES_CSV * as_csv}


def measure(site: Any, folder: Path, sizes: list[int], parts: Sequence[str]) -> dict[str, bool]:
    print("PostgreSQL, Redis and a separate worker" if site.split else "Embedded")
    targets: dict[str, bool] = {}
    sam = Organiser(site)
    if "api" in parts:
        targets |= measure_api(site, sam, folder)
    if {"import", "rebuild", "pages"} & set(parts):
        targets |= measure_histories(site, folder, sizes, parts)
    if "live" in parts:
        targets |= measure_live(sam, folder, sizes[-1])
    return targets


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--results", type=int, nargs="+", default=[10_000, 30_000, TARGET_SIZE])
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options, targets = parser.parse_args(), {}
    if set(options.only) != {"simulation"}:
        with tempfile.TemporaryDirectory() as folder, Site(Path(folder), ALLFOURS_PACE="0.02") as site:
            site.start()
            targets = measure(site, Path(folder), sorted(options.results), options.only)
            assert "Traceback" not in site.log, site.log
    for name, met in targets.items():
        print(f"{name}: {'met' if met else 'MISSED'}")
    if "simulation" in options.only:
        simulate()
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
