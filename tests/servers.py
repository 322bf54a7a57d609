"""Real sites on loopback, started by the real commands. The benchmarks use them too."""

import os
import re
import subprocess
import sys
import time
import uuid
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg
import redis

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"
DATABASE_URL = os.environ.get("ALLFOURS_TEST_DATABASE_URL")
REDIS_URL = os.environ.get("ALLFOURS_TEST_REDIS_URL")


def eventually(find, seconds=60):
    """The first true value that `find` gives. The limit only stops a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


class Site:
    def __init__(self, folder, embedded=False, **settings):
        self.folder, self.processes, self.url = folder, [], None
        self.split = bool(DATABASE_URL and REDIS_URL) and not embedded
        self.env = {name: value for name, value in os.environ.items() if "ALLFOURS_" not in name}
        self.env |= {"DATABASE_URL": "", "REDIS_URL": "", "ALLFOURS_DATA_DIR": str(folder / "data"), **settings}
        self.env["DJANGO_SETTINGS_MODULE"] = "allfours.settings"

    def __enter__(self):
        if self.split:
            self.database = f"site_{uuid.uuid4().hex}"
            self._administer(f"CREATE DATABASE {self.database}")
            with redis.from_url(REDIS_URL) as server:
                number = 1 + server.incr("allfours-test-sites") % 15
            self.env["DATABASE_URL"] = urlsplit(DATABASE_URL)._replace(path=f"/{self.database}").geturl()
            self.env["REDIS_URL"] = urlsplit(REDIS_URL)._replace(path=f"/{number}").geturl()
            with redis.from_url(self.env["REDIS_URL"]) as server:
                server.flushdb()
        return self

    def __exit__(self, *exception):
        self.stop()
        if self.split:
            self._administer(f"DROP DATABASE {self.database} WITH (FORCE)")

    def start(self, *arguments, one_process=False):
        """Start, or start again on the same port."""
        port, before = urlsplit(self.url).port if self.url else 0, len(self.log)
        roles = self.split and not one_process
        if roles:
            assert self.run("migrate").returncode == 0
            self._spawn("worker")
            self._spawn("beat")
        self._spawn("web" if roles else "serve", "--port", str(port), *arguments)

        def address():
            assert all(process.poll() is None for process in self.processes), self.log
            return re.search(r"is at (http://\S+)", self.log[before:])

        self.url = eventually(address)[1]
        assert httpx.get(f"{self.url}/healthz", timeout=60).status_code == 200

    def stop(self):
        """Gives each process's exit code."""
        for process in self.processes:
            process.terminate()
        codes = [process.wait(60) for process in self.processes]
        self.processes = []
        return codes

    def run(self, *arguments):
        command = [sys.executable, MANAGE, *arguments]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=120, check=False)

    def token(self, name):
        return self.run("token", name, "--create").stdout.strip()

    @cached_property
    def client(self):
        headers = {"Authorization": f"Bearer {self.token('operator')}"}
        return httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=60)

    def api(self, method, path, **body):
        response = self.client.request(method, path, json=body or None)
        assert response.is_success, response.text
        return response.json()

    def bot_knockout(self, entries=8, size=1, **plan):
        """Start an online knockout of bots in a new club. Gives the club's slug and the competition's route."""
        slug = f"bots-{uuid.uuid4().hex[:8]}"
        self.api("POST", "/clubs", name="Bots", slug=slug)
        plan = {"name": "Cup", "format": "knockout", "preset": "all-fours", "online": True} | plan
        route = f"/competitions/{self.api('POST', f'/clubs/{slug}/competitions', **plan)['id']}"
        for number in range(entries):
            level = ("club", "easy")[number % 2]
            bots = [self.api("POST", f"/clubs/{slug}/players", name=f"Bot {number}", bot=level) for _ in range(size)]
            self.api("POST", f"{route}/entries", players=[bot["id"] for bot in bots])
        self.api("POST", f"{route}/start")
        return slug, route

    def finished(self, route):
        return eventually(lambda: (now := self.api("GET", route))["state"] == "finished" and now, 120)

    @property
    def log(self):
        path = self.folder / "log"
        return path.read_text() if path.exists() else ""

    def _spawn(self, *arguments):
        with (self.folder / "log").open("a") as log:
            command = [sys.executable, MANAGE, *arguments]
            self.processes.append(subprocess.Popen(command, env=self.env, stdout=log, stderr=log, cwd=self.folder))

    def _administer(self, statement):
        with psycopg.connect(DATABASE_URL, autocommit=True) as connection:
            connection.execute(statement)
