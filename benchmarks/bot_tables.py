"""What thinking bots do to a person's move on the embedded server, and how long a review takes.

    .venv/bin/python benchmarks/bot_tables.py

A move is timed from its sending to its answer, between two people at a table of their own. The floor is that move on an
idle site. The bots' tables each have four `strong` bots: first watched, so that they keep a person's pace, and then
unwatched, so that they play as fast as the server can go. A review is timed from the button to its page.
"""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

# benchmarks/engine.py would otherwise shadow the package.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

from tests.games.live import test_consumers
from tests.support.services import eventually
from tests.support.sites import Site

TABLES, MOVES, SECONDS_BETWEEN_MOVES = 10, 150, 0.13
TARGET_MS, TARGET_REVIEW_SECONDS = 150, 20
REVIEWED = ("all-fours", "trinidad", "pitch", "nine-card-don", "phat", "pitch-ten")


def ask(site: Any, code: str) -> str:
    done = site.run("shell", "--verbosity=0", "-c", f"from games.models import *; print({code})")
    return str(done.stdout.strip())


def start_bots(site: Any, tables: int, **plan: Any) -> tuple[str, list[str]]:
    """Start a competition of bots, and return its route and the address of each table."""
    size = 1 if plan["preset"] in ("all-fours", "pitch") else 2
    _, route = site.bot_knockout(2 * tables, size, levels=["strong"], **plan)
    query = f"*Table.objects.filter(match__stage__competition={route.rsplit('/')[-1]}).values_list('code', flat=True)"
    codes = eventually(lambda: len(found := ask(site, query).split()) >= tables and found, 60)
    return route, [f"/tables/{code}/" for code in codes]


@contextmanager
def two_people(site: Any) -> Iterator[list[Any]]:
    host, guest = test_consumers.Person(site), test_consumers.Person(site)
    form = {"preset": "yorkshire", "layout": "2", "seat_1": "open", "yorkshire-target": "999"}
    table = host.post("/play/", **form).headers["Location"]
    with host.socket(table) as first, guest.socket(table) as second:
        second.send(json.dumps({"type": "sit", "seat": 1}))
        yield [first, second]


def timed_moves(site: Any, meanwhile: Callable[[], object] = lambda: None) -> list[float]:
    times: list[float] = []
    with two_people(site) as seats:
        seen, started = 0, 0.0
        while len(times) < MOVES:
            frames = [
                test_consumers.until(seat, lambda frame, seen=seen: frame.get("move", 0) > seen) for seat in seats
            ]
            if started:
                times.append(1000 * (time.perf_counter() - started))
            seen, to_act, started = frames[0]["move"], frames[0]["to_act"], 0.0
            meanwhile()
            time.sleep(SECONDS_BETWEEN_MOVES)
            if to_act is None:
                for seat in seats:
                    seat.send(json.dumps({"type": "ready", "move": seen}))
            else:
                started = time.perf_counter()
                action = frames[to_act]["you"]["legal"][0]
                seats[to_act].send(json.dumps({"type": "move", "move": seen, "action": action}))
    return times


def report(site: Any, what: str, meanwhile: Callable[[], object] = lambda: None) -> float:
    count = "Move.objects.filter(made_by='bot').count()"
    before, started = int(ask(site, count)), time.perf_counter()
    times = timed_moves(site, meanwhile)
    pace = (int(ask(site, count)) - before) / (time.perf_counter() - started)
    slow = statistics.quantiles(times, n=20)[-1]
    print(f"{what:36} median {statistics.median(times):3.0f} ms, 95% {slow:3.0f} ms; {pace:.0f} bot moves a second")
    return slow


def review_seconds(reader: Any, table: str) -> float:
    url, started = f"{table}games/1/review/", time.perf_counter()
    reader.post(url)
    while reader.http.get(f"{url}progress/").json()["state"] in ("waiting", "working"):
        time.sleep(0.4)
    assert "Chance of winning" in reader.http.get(url).text
    return time.perf_counter() - started


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), embedded=True) as site, ExitStack() as watching:
        site.start()
        report(site, "floor: an idle site")
        reader, finished, reviews = test_consumers.Person(site), [], []
        for preset in REVIEWED:
            route, tables = start_bots(site, 1, preset=preset)
            site.finished(route)
            finished.append(tables[0])
            reviews.append(review_seconds(reader, tables[0]))
            print(f"a review of {preset:24} {reviews[-1]:.1f} s")
        ask(site, "Review.objects.all().delete()")

        _, tables = start_bots(site, TABLES, format="round-robin", preset="trinidad", house_rules={"target": 999})
        slowest = [report(site, f"{TABLES} tables, as fast as they can go")]
        spectators = [
            watching.enter_context(test_consumers.open_socket(site, table, max_queue=None)) for table in tables
        ]

        def keep_watching() -> None:
            spectators.append(spectators.pop(0))
            spectators[0].send(json.dumps({"type": "sync"}))

        slowest.append(report(site, f"{TABLES} tables, at a person's pace", keep_watching))
        for table in finished:
            reader.post(f"{table}games/1/review/")
        slowest.append(report(site, "the same, while games are reviewed", keep_watching))
    met = max(slowest) < TARGET_MS and max(reviews) < TARGET_REVIEW_SECONDS
    print(f"Targets of {TARGET_MS} ms and {TARGET_REVIEW_SECONDS} s: {'met' if met else 'missed'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
