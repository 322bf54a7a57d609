"""Runs a real site with competitions ready to start, and measures it from outside."""

import json
import sqlite3
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import psutil

from tests.support import databases, sites
from tests.support.services import Services, eventually, free_port

MOST_TABLES_A_COMPETITION = 512
SEATS = """
    SELECT code, player_id FROM games_seat JOIN games_table ON games_table.id = table_id ORDER BY table_id, number
"""


def cpu_seconds(*processes: psutil.Process) -> float:
    """Return the processor time of some processes and their children, living or dead."""
    total = 0.0
    for process in (each for parent in processes for each in (parent, *parent.children())):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


class Stack:
    def __init__(self, site: Any, services: Any, scene: dict[str, Any]) -> None:
        self.site, self.scene, self.urls = site, scene, list(site.urls.values())
        self._opened: set[str] = set()
        #: The ids of the competitions that have been started.
        self.started: list[int] = []
        self.parts: defaultdict[str, list[psutil.Process]] = defaultdict(list)
        for role, process in site.processes.items():
            self.parts["web" if role in site.urls else "workers"].append(psutil.Process(process.pid))
        if services:
            self.parts["postgres"] = [psutil.Process(services.postgres.process.pid)]
            self.parts["redis"] = [psutil.Process(services.redis.process.pid)]

    def cpu(self) -> dict[str, float]:
        own = {"players": sum(psutil.Process().cpu_times()[:2])}
        return {part: cpu_seconds(*processes) for part, processes in self.parts.items()} | own

    def web_megabytes(self) -> float:
        return sum(process.memory_info().rss for process in self.parts["web"]) / 1e6

    def rows(self, query: str) -> list[Any]:
        if self.site.split:
            return list(databases.run_sql(self.site.env["DATABASE_URL"], query))
        with closing(sqlite3.connect(Path(self.site.env["ALLFOURS_DATA_DIR"]) / "allfours.sqlite3")) as connection:
            return connection.execute(query).fetchall()

    def count(self, rows: str) -> int:
        return int(self.rows(f"SELECT count(*) FROM {rows}")[0][0])

    def call_api(self, method: str, route: str, body: object = None) -> None:
        url, headers = f"{self.urls[0]}/api/v1{route}", {"Authorization": f"Bearer {self.scene['token']}"}
        # There is no TLS here, and loading the certificates to check it would be timed with the rest.
        httpx.request(method, url, json=body, headers=headers, timeout=120, verify=False).raise_for_status()

    def start_competitions(self, tables: int) -> dict[str, list[str]]:
        """Start the next competitions, wait for this many tables, and return each table's sessions by its code."""
        for _ in competition_sizes(tables):
            self.started.append(self.scene["competitions"].pop(0))
            self.call_api("POST", f"/competitions/{self.started[-1]}/start")
        eventually(lambda: self.count("games_table") >= len(self._opened) + tables, 300)
        opened = defaultdict(list)
        for code, player in self.rows(SEATS):
            if code not in self._opened:
                opened[code].append(self.scene["sessions"][str(player)])
        self._opened.update(opened)
        return opened

    def start_bots(self, tables: int) -> list[str]:
        """Start endless games between `strong` bots in another club, and return their tables' codes."""
        plan = {"format": "round-robin", "preset": "trinidad", "house_rules": {"target": 999}}
        self.site.bot_knockout(2 * tables, 2, levels=["strong"], **plan)
        eventually(lambda: self.count("games_table") >= len(self._opened) + tables, 300)
        codes = [code for (code,) in self.rows("SELECT code FROM games_table") if code not in self._opened]
        self._opened.update(codes)
        return codes


def competition_sizes(tables: int) -> list[int]:
    """Split some tables among as few competitions as can hold them."""
    return [min(MOST_TABLES_A_COMPETITION, tables - done) for done in range(0, tables, MOST_TABLES_A_COMPETITION)]


@contextmanager
def league(sizes: Sequence[int], embedded: bool) -> Iterator[Stack]:
    """Run a site that has competitions waiting to start for each of these numbers of tables."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        services = None if embedded else stack.enter_context(Services())
        site = stack.enter_context(sites.Site(folder, embedded, services, ALLFOURS_MAX_TABLES="100000"))
        competitions = [size for tables in sizes for size in competition_sizes(tables)]
        command = [sys.executable, "-m", "benchmarks.load.scene", *map(str, competitions)]
        scene = json.loads(subprocess.check_output(command, env=site.env, cwd=databases.ROOT))
        site.start(roles=sites.ONE_PROCESS if embedded else sites.PRODUCTION)
        try:
            yield Stack(site, services, scene)
        finally:
            if "Traceback" in site.log:
                print(site.log[-5000:], file=sys.stderr)


@contextmanager
def floor(frame_size: int) -> Iterator[tuple[str, psutil.Process]]:
    """Run the bare server, and yield its address and its process."""
    port = free_port()
    command = [sys.executable, "-m", "benchmarks.load.floor", str(port), str(frame_size)]
    with subprocess.Popen(command, cwd=databases.ROOT) as server:
        try:
            process = psutil.Process(server.pid)
            eventually(lambda: any(each.status == psutil.CONN_LISTEN for each in process.net_connections()))
            yield f"http://127.0.0.1:{port}", process
        finally:
            server.kill()
