"""Real sites on loopback, started by the real commands. The benchmarks use them too."""

import os
import shutil
import signal
import subprocess
import sys
import uuid
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import httpx
import redis

from tests.support import databases
from tests.support.databases import MANAGE
from tests.support.services import eventually, free_port, kill

DATABASE_URL = os.environ.get("ALLFOURS_TEST_DATABASE_URL")
REDIS_URL = os.environ.get("ALLFOURS_TEST_REDIS_URL")

#: Ways to run a site: each role's name, and its command.
ONE_PROCESS = {"serve": ["serve"]}
ONE_OF_EACH = {"web": ["web"], "worker": ["worker"], "beat": ["beat"]}
PRODUCTION = {
    "web": ["web"],
    "web-2": ["web"],
    "worker": ["worker", "--queues", "bots", "results"],
    "worker-2": ["worker", "--except", "bots", "results"],
    "beat": ["beat"],
}


class Site:
    """It uses `services` if given, or else the run's PostgreSQL and Redis, unless there are none or it is `embedded`.

    Its database starts as a copy of a migrated one, unless it is to start `from_nothing`.
    """

    #: Words that go before each command.
    launcher = ()

    def __init__(self, folder, embedded=False, services=None, from_nothing=False, **settings):
        self.folder, self.from_nothing = folder, from_nothing
        self.processes, self.commands, self.ports = {}, {}, {}
        self.postgres_url = services.postgres.url if services else DATABASE_URL
        self.redis_url = services.redis.url if services else REDIS_URL
        self.split = bool(self.postgres_url and self.redis_url) and not embedded
        self.env = databases.command_environment(**{"ALLFOURS_DATA_DIR": str(folder / "data")} | settings)

    def __enter__(self):
        if self.split:
            self.database = f"site_{uuid.uuid4().hex}"
            template = "template1" if self.from_nothing else databases.migrated_postgres(self.postgres_url)
            databases.run_sql(self.postgres_url, f"CREATE DATABASE {self.database} TEMPLATE {template}")
            with redis.from_url(self.redis_url) as server:
                number = 1 + server.incr("allfours-test-sites") % 15
            self.env["DATABASE_URL"] = databases.with_database(self.postgres_url, self.database)
            self.env["REDIS_URL"] = databases.with_database(self.redis_url, number)
            with redis.from_url(self.env["REDIS_URL"]) as server:
                server.flushdb()
        elif not self.from_nothing:
            data = Path(self.env["ALLFOURS_DATA_DIR"])
            data.mkdir(parents=True, exist_ok=True)
            shutil.copy(databases.migrated_sqlite(), data / "allfours.sqlite3")
        return self

    def __exit__(self, *exception):
        self.stop()
        if self.split:
            databases.run_sql(self.postgres_url, f"DROP DATABASE {self.database} WITH (FORCE)")

    def start(self, *arguments, roles=None):
        """Start, or start again on the same ports. The arguments go to each web server."""
        roles = roles or (ONE_OF_EACH if self.split else ONE_PROCESS)
        if self.from_nothing and "serve" not in roles:
            assert self.run("migrate").returncode == 0
        for role, command in roles.items():
            self.commands[role] = command
            if command[0] in ("serve", "web"):
                self.commands[role] = [*command, "--port", str(self.ports.setdefault(role, free_port())), *arguments]
        self.revive(*roles)

    def kill(self, role, alone=False):
        """SIGKILL a role, with its children unless it is to die `alone`."""
        kill(self.processes.pop(role), alone)

    def revive(self, *roles):
        """Run these roles' commands, and wait until the web servers among them answer."""
        with (self.folder / "log").open("a") as log:
            for role in roles:
                command = [*self.launcher, sys.executable, MANAGE, *self.commands[role]]
                self.processes[role] = subprocess.Popen(command, env=self.env, stdout=log, stderr=log, cwd=self.folder)
        eventually(lambda: all(self._answers(self.urls[role]) for role in roles if role in self.ports), 120)

    def stop(self):
        """Gives each process's exit code."""
        processes, self.processes = self.processes.values(), {}
        for process in processes:
            process.send_signal(signal.SIGCONT)
            process.terminate()
        return [process.wait(60) for process in processes]

    @property
    def urls(self):
        """The address of each web server, by its role."""
        return {role: f"http://127.0.0.1:{port}" for role, port in self.ports.items()}

    @property
    def url(self):
        return next(iter(self.urls.values()), None)

    def run(self, *arguments, **options):
        command = [*self.launcher, sys.executable, MANAGE, *arguments]
        return subprocess.run(
            command, env=self.env, capture_output=True, text=True, timeout=120, check=False, **options
        )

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

    def bot_knockout(self, entries=8, size=1, levels=("club", "easy"), **plan):
        """Start an online knockout of bots in a new club. Gives the club's slug and the competition's route."""
        slug = f"bots-{uuid.uuid4().hex[:8]}"
        self.api("POST", "/clubs", name="Bots", slug=slug)
        plan = {"name": "Cup", "format": "knockout", "preset": "all-fours", "online": True} | plan
        route = f"/competitions/{self.api('POST', f'/clubs/{slug}/competitions', **plan)['id']}"
        for number in range(entries):
            level = levels[number % len(levels)]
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

    def _answers(self, url):
        assert all(process.poll() is None for process in self.processes.values()), self.log
        with suppress(httpx.TransportError):
            # There is no TLS here, and loading the certificates to check it would be most of the work.
            return httpx.get(f"{url}/healthz", timeout=60, verify=False).status_code == 200
        return False
