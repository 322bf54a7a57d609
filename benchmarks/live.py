"""Many live tables at once: how soon a move reaches every seat, and what it costs.

    .venv/bin/python benchmarks/live.py               # 250 tables, 1,000 sockets, 125 moves a second
    .venv/bin/python benchmarks/live.py --embedded    # the same on `allfours serve`
    .venv/bin/python benchmarks/live.py --most        # add tables until it no longer holds
    .venv/bin/python benchmarks/live.py --burst       # every table starts at once
    .venv/bin/python benchmarks/live.py --mixed       # with bots, spectators and phones, as on a real evening

It starts its own PostgreSQL, Redis, two web processes, two workers and beat. Signed-in pairs play a rated online
competition of `trinidad` on the clock, choosing among their legal actions at random. Half of each table's seats are on
each web process. A move is timed from when it was due until the last seat has its frame. It is lost if any seat never
gets that frame, or if the database does not hold it afterwards.

Processor time is all that a process used, divided by the people's moves. So it includes the heartbeats, the `ready`s
and the deals, none of which counts as a move. Memory is the web processes' growth from before the first socket to the
end of play. The floor is uvicorn alone, sending frames of the same size to as many sockets at the same rate.

A mixed run adds ten tables of `strong` bots with a spectator at each, a spectator at every other table of people, and
200 phones on the competition's page, which changes every two seconds and whenever a game ends. Fifty of the phones are
signed in. Only the target for delay applies to a mixed run.

The last line is JSON. The exit code is 1 if a target was missed.
"""

import argparse
import asyncio
import gc
import itertools
import json
import math
import resource
import signal
import statistics
import sys
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import uvloop

# benchmarks/engine.py would otherwise shadow the package.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

from benchmarks.load import onlookers
from benchmarks.load.players import MoveLog, Room
from benchmarks.load.stack import Stack, cpu_seconds, floor, league
from tests.support.services import missing

TARGET_P99_MS = 100
TARGET_TIMES_FLOOR = 7
TARGET_MB = 68
TARGET_BURST_SECONDS = 8
BOT_TABLES, PHONES, SIGNED_IN_PHONES = 10, 200, 50
CHANGE_SECONDS = 2
#: The moves a second at a brisk table.
MOVES_A_TABLE = 0.5
#: The run fails if everyone has not been dealt in after this long.
SEATING_SECONDS = 300

Measurements = dict[str, float]


async def seat(room: Room, tables: dict[str, list[str]], at_once: int) -> None:
    few = asyncio.Semaphore(at_once)

    async def fill(code: str) -> None:
        async with few:
            await room.seat(code, tables[code])

    filling, deadline = asyncio.gather(*map(fill, tables)), time.monotonic() + SEATING_SECONDS
    while not (await asyncio.wait([filling], timeout=1))[0]:
        if room.troubles or time.monotonic() > deadline:
            raise RuntimeError(f"Not everyone was dealt in. {' '.join(set(room.troubles))}")
    filling.result()


class LoadRun:
    def __init__(self, stack: Stack, options: argparse.Namespace) -> None:
        self.stack, self.options, self.room = stack, options, Room(stack.urls)
        self.empty_megabytes = stack.web_megabytes()
        self.logs: list[MoveLog] = []
        self.fetch_times: list[float] = []

    async def play(self, room: Room, seconds: int) -> MoveLog:
        each = self.options.rate / self.options.tables if self.options.rate else MOVES_A_TABLE
        return await room.play(math.ceil(each * len(room.tables) * seconds), seconds)

    async def add_tables(self, count: int) -> None:
        await seat(self.room, await asyncio.to_thread(self.stack.start_competitions, count), at_once=8)
        self.logs.append(await self.room.scatter(self.room.tables[-count:], self.options.scatter))

    async def add_onlookers(self) -> None:
        room, stack, urls = self.room, self.stack, itertools.cycle(self.stack.urls)
        bot_codes = await asyncio.to_thread(stack.start_bots, BOT_TABLES)
        for code in [*bot_codes, *(table.code for table in room.tables[::2])]:
            room.start(onlookers.watch_table(room, next(urls), code))
        page = f"/competitions/{stack.started[0]}/"
        signed_in = itertools.islice(stack.scene["sessions"].values(), SIGNED_IN_PHONES)
        for session in itertools.islice(itertools.chain(signed_in, itertools.repeat("")), PHONES):
            room.start(onlookers.follow_page(room, next(urls), page, stack.scene["club"], session, self.fetch_times))
        room.start(self.keep_changing())
        await asyncio.sleep(onlookers.REFETCH_SECONDS)

    async def keep_changing(self) -> None:
        """Rename the competition every few seconds, so that its page changes even if no game ends."""
        for number in itertools.count(1):
            route = f"/competitions/{self.stack.started[0]}"
            await asyncio.to_thread(self.stack.call_api, "PATCH", route, {"name": f"Sample Cup {number}"})
            await asyncio.sleep(CHANGE_SECONDS)

    async def burst(self) -> Measurements:
        """Time a draw, then everyone connecting in the same instant, then every table moving in the same instant."""
        count, started = self.options.tables, time.perf_counter()
        tables = await asyncio.to_thread(self.stack.start_competitions, count)
        opened = time.perf_counter()
        await seat(self.room, tables, at_once=count)
        dealt = time.perf_counter()
        self.logs.append(first := await self.room.play(count, seconds=0))
        figures = {"open_s": opened - started, "dealt_s": dealt - opened, "first_moves_s": first.seconds}
        said = "All open in {:.1f} s, dealt in {:.1f} s more, and moved in {:.1f} s more"
        print(said.format(*figures.values()), flush=True)
        return figures

    async def measure(self) -> Measurements:
        before, results = self.stack.cpu(), self.stack.count("tournaments_result")
        log = await self.play(self.room, self.options.seconds)
        cpu = {part: 1000 * (used - before[part]) / log.sent for part, used in self.stack.cpu().items()}
        self.logs.append(log)
        unsaved = sum(each.sent for each in self.logs) - self.stack.count("games_move WHERE made_by = 'account'")
        sockets = sum(len(table.sockets) for table in self.room.tables)
        figures = {
            "sockets": sockets,
            "moves_per_s": len(log.delays) / log.seconds,
            "p50_ms": log.percentile(0.5),
            "p99_ms": log.percentile(0.99),
            "lost": max(abs(unsaved), sum(each.lost for each in self.logs)),
            "web_cpu_ms": cpu["web"],
            "mb_per_1000_sockets": (self.stack.web_megabytes() - self.empty_megabytes) * 1000 / sockets,
        }
        print(
            f"{len(self.room.tables)} tables, {figures['moves_per_s']:.0f} moves a second: "
            f"p50 {figures['p50_ms']:.0f} ms, p99 {figures['p99_ms']:.0f} ms, slowest {log.percentile(1):.0f} ms, "
            f"{figures['lost']} lost, {self.stack.count('tournaments_result') - results} games finished\n"
            f"  processor time a move: {', '.join(f'{part} {ms:.2f} ms' for part, ms in cpu.items())}",
            flush=True,
        )
        if self.fetch_times:
            figures |= {"pages": len(self.fetch_times), "page_p50_ms": 1000 * statistics.median(self.fetch_times)}
            print(f"  the phones fetched {figures['pages']} pages: p50 {figures['page_p50_ms']:.0f} ms", flush=True)
            self.fetch_times.clear()
        return figures

    async def floor_cpu_ms(self, tables: int) -> float:
        size = round(statistics.mean(size for log in self.logs for size in log.frame_sizes))
        with floor(size) as (url, server), closing(Room([url], heartbeats=False)) as room:
            await seat(room, {str(number): [""] * 4 for number in range(tables)}, at_once=8)
            before = cpu_seconds(server)
            log = await self.play(room, min(self.options.seconds, 20))
            used = 1000 * (cpu_seconds(server) - before) / log.sent
        print(f"Floor, with frames of {size} bytes: {used:.2f} ms a move, p99 {log.percentile(0.99):.0f} ms")
        return used


def holds(figures: Measurements) -> bool:
    return figures["p99_ms"] < TARGET_P99_MS and not figures["lost"]


async def main(options: argparse.Namespace) -> int:
    sizes = [options.tables, *[options.step] * (options.steps if options.most else 0)]
    print("Embedded" if options.embedded else "PostgreSQL, Redis, two web processes, two workers and beat", flush=True)
    with league(sizes, options.embedded) as stack:
        run = LoadRun(stack, options)
        with closing(run.room):
            if options.burst:
                figures = await run.burst()
            else:
                figures = {}
                await run.add_tables(sizes[0])
            if options.mixed:
                await run.add_onlookers()
            figures |= await run.measure()
            troubles = Counter(run.room.troubles)
            for size in sizes[1:] if holds(figures) else []:
                await run.add_tables(size)
                if not holds(larger := await run.measure()):
                    break
                figures, troubles = figures | larger, Counter(run.room.troubles)
    figures["floor_cpu_ms"] = await run.floor_cpu_ms(int(figures["sockets"]) // 4)

    for trouble, times in troubles.items():
        print(f"{times} times: {trouble}")
    targets = {
        f"p99 under {TARGET_P99_MS} ms": figures["p99_ms"] < TARGET_P99_MS,
        "none lost or refused": not (figures["lost"] or troubles),
    }
    # The embedded server's figures include its workers and its database.
    if not (options.embedded or options.mixed):
        times_floor = figures["web_cpu_ms"] / figures["floor_cpu_ms"]
        targets[f"at most {TARGET_TIMES_FLOOR} times the floor ({times_floor:.1f})"] = times_floor <= TARGET_TIMES_FLOOR
        targets[f"at most {TARGET_MB} MB"] = figures["mb_per_1000_sockets"] <= TARGET_MB
    if options.burst:
        burst_seconds = figures["open_s"] + figures["dealt_s"]
        targets[f"all dealt within {TARGET_BURST_SECONDS} s"] = burst_seconds <= TARGET_BURST_SECONDS
    print("; ".join(f"{target}: {'met' if met else 'missed'}" for target, met in targets.items()))
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))
    return 0 if all(targets.values()) else 1


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--embedded", action="store_true", help="one process and SQLite")
    parser.add_argument("--tables", type=positive, default=250, help="of four people (default: 250)")
    parser.add_argument("--rate", type=positive, help="moves a second at those tables (default: half their number)")
    parser.add_argument("--seconds", type=positive, default=60, help="of measured play (default: 60)")
    parser.add_argument("--scatter", type=int, default=50, help="most moves at a table before that (default: 50)")
    parser.add_argument("--burst", action="store_true", help="start every table at once, and play on unscattered")
    parser.add_argument("--mixed", action="store_true", help="add bots, spectators and phones on a changing page")
    parser.add_argument("--most", action="store_true", help="add tables, and report the last number that held")
    parser.add_argument("--step", type=positive, default=100, help="tables added each time (default: 100)")
    parser.add_argument("--steps", type=positive, default=6, help="how many times at most (default: 6)")
    options = parser.parse_args()
    if options.scatter < 0:
        parser.error("--scatter cannot be negative")
    if missing() and not options.embedded:
        parser.error(f"{missing()[0]} was not found. Install PostgreSQL and Redis, or give --embedded.")
    return options


if __name__ == "__main__":
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 20_000), most_files))
    # Terminating the benchmark then stops its servers and removes their folders.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A pause for garbage collection here would be counted against the site.
    gc.disable()
    sys.exit(uvloop.run(main(read_options())))
