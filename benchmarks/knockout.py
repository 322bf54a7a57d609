"""Seconds for a knockout of eight bots, created through the API, to play itself to a champion.

    .venv/bin/python benchmarks/knockout.py                         # embedded
    scripts/with-servers .venv/bin/python benchmarks/knockout.py    # PostgreSQL, Redis and a separate worker

The floor is the same bots playing the same number of games in memory, with no database or queue.
"""

import random
import sys
import tempfile
import time
from pathlib import Path

# benchmarks/engine.py would otherwise shadow the package.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

import engine
import engine.bots
from tests.support.sites import Site

TARGET_SECONDS = 30
RUNS = 3


def floor(rules: engine.Rules, games: int) -> float:
    bots, started = [engine.bots.create(level) for level in ("club", "easy")], time.perf_counter()
    for _ in range(games):
        game = engine.new_game(rules)
        while game.winner is None:
            if (seat := game.to_act) is None:
                game = game.deal(random.sample(engine.PACK, 52))
            else:
                game = game.apply(bots[seat % 2].choose(game.view(seat)))
    return time.perf_counter() - started


def main() -> int:
    slowest = 0.0
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        site.start()
        print("PostgreSQL, Redis and a separate worker" if site.split else "Embedded")
        for preset, size in (("all-fours", 1), ("trinidad", 2), ("nine-card-don", 2)):
            times = []
            for _ in range(RUNS):
                _, route = site.bot_knockout(8, size, preset=preset)
                started = time.perf_counter()
                site.finished(route)
                times.append(time.perf_counter() - started)
            slowest = max(slowest, *times)
            print(
                f"{preset:15}{min(times):5.1f} to {max(times):4.1f} s   floor {floor(engine.preset(preset), 7):.2f} s"
            )
    print(f"Target of {TARGET_SECONDS} s: {'met' if slowest < TARGET_SECONDS else 'missed'}")
    return 0 if slowest < TARGET_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
