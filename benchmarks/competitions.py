"""Drawing, pairing and showing competitions of 1,024 entries, over HTTP on a real server.

    .venv/bin/python benchmarks/competitions.py                         # embedded
    scripts/with-servers .venv/bin/python benchmarks/competitions.py    # PostgreSQL and Redis

A draw or a round is one request, timed once; the slowest Swiss round is given. A page is the
median of five requests, for a visitor. The floor is /healthz, and the peer is networkx matching
every fourth entry of the Swiss, without saving; on the whole field it takes minutes.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import httpx
import networkx

# benchmarks/engine.py would otherwise shadow the package.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

from tests.support.sites import Site, eventually

DRAW_SECONDS, PAGE_SECONDS = 2.0, 0.5


def timed(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def page_time(url: str) -> float:
    with httpx.Client(timeout=60) as client:
        return statistics.median(timed(lambda: client.get(url).raise_for_status()) for _ in range(5))


def create_with_entries(site: Any, players: list[int], **plan: object) -> str:
    route = (
        f"/competitions/{site.api('POST', '/clubs/big/competitions', name='Open', preset='all-fours', **plan)['id']}"
    )
    for player in players:
        site.api("POST", f"{route}/entries", players=[player])
    return route


def play_round(site: Any, route: str, number: int, size: int, chance: random.Random) -> None:
    listing = f"{route}/matches?limit={size}&offset={(number - 1) * size}"
    for match in site.api("GET", listing)["items"]:
        if not match["bye"]:
            site.api("PUT", f"/matches/{match['id']}/result", games=chance.choice([[2, 0], [1, 1], [0, 2]]))
    eventually(lambda: all(match["state"] == "done" for match in site.api("GET", listing)["items"]))


def networkx_round(scores: list[float]) -> None:
    graph: Any = networkx.Graph()
    graph.add_weighted_edges_from((a, b, abs(scores[a] - scores[b])) for a, b in combinations(range(len(scores)), 2))
    networkx.min_weight_matching(graph)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--entries", type=int, default=1024)
    parser.add_argument("--rounds", type=int, default=4, help="Swiss rounds to pair")
    options, chance = parser.parse_args(), random.Random(0)

    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        site.start()
        print(f"{options.entries:,} entries, {'on PostgreSQL and Redis' if site.split else 'embedded'}")
        site.api("POST", "/clubs", name="Big", slug="big")
        players = [site.api("POST", "/clubs/big/players", name=f"Player {n}")["id"] for n in range(options.entries)]

        knockout = create_with_entries(site, players, format="double-knockout")
        rows = [("double knockout: draw", timed(partial(site.api, "POST", f"{knockout}/start")), DRAW_SECONDS)]
        swiss = create_with_entries(site, players, format="swiss", games=2)
        pairings = [timed(partial(site.api, "POST", f"{swiss}/start"))]
        for number in range(2, options.rounds + 1):
            play_round(site, swiss, number - 1, (options.entries + 1) // 2, chance)
            pairings.append(timed(partial(site.api, "POST", f"{swiss}/rounds", number=number)))
        rows.append(("Swiss: pair and save a round", max(pairings), DRAW_SECONDS))
        # Groups of 12 bring the number of matches close to the limit.
        groups = create_with_entries(
            site, players, format="round-robin", groups=max(1, options.entries // 12), qualifiers=2
        )
        for action, method, path in (
            ("draw", "POST", "start"),
            ("take back", "DELETE", "draw"),
            ("draw again", "POST", "start"),
            ("end early", "POST", "finish"),
        ):
            rows.append((f"groups of 12: {action}", timed(partial(site.api, method, f"{groups}/{path}")), DRAW_SECONDS))
        pages = {
            "groups' tables": f"{groups}/?view=table",
            "winners' bracket": f"{knockout}/",
            "losers' bracket": f"{knockout}/?view=losers",
            "knockout places": f"{knockout}/?view=places",
            "Swiss table": f"{swiss}/?view=table",
            "Swiss cross-table": f"{swiss}/?view=cross-table",
            "Swiss round": f"{swiss}/?view=matches",
        }
        rows += [(f"page: {name}", page_time(site.url + path), PAGE_SECONDS) for name, path in pages.items()]
        floor = page_time(f"{site.url}/healthz")
        scores = [row["points"] for row in site.api("GET", f"{swiss}/standings")["items"]]

    for name, seconds, target in rows:
        print(f"{name:32}{seconds:7.3f} s   target {target} s: {'met' if seconds < target else 'MISSED'}")
    print(f"{'floor: /healthz':32}{floor:7.3f} s", flush=True)
    print(f"{'peer: networkx, a quarter of it':32}{timed(partial(networkx_round, scores[::4])):7.3f} s")
    return 0 if all(seconds < target for _, seconds, target in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
