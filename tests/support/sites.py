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

#: Settings for a site whose bots hardly pause and whose passwords are hashed cheaply.
FAST = {"ALLFOURS_PACE": "0.02", "DJANGO_SETTINGS_MODULE": "tests.support.site_settings"}

#: Ways to run a site. Each maps the name of a process, its role, to its command.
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
    """A site with its own data. Entering the context makes the database, and `start` runs the processes.

    The site uses the PostgreSQL and Redis in `services`, or else the shared pair that scripts/with-servers started. It
    uses SQLite if there is no such pair, or if `embedded` is true. The database is a copy of a migrated one, unless
    `from_nothing` is true. Other keywords are environment variables for the site's commands.
    """

    #: A program and its arguments, to put before each command.
    launcher = ()
    #: False during a test that lacks the `either_database` fixture, since CI would run that test on SQLite only.
    may_use_shared_servers = True

    def __init__(self, folder, embedded=False, services=None, from_nothing=False, **settings):
        assert embedded or services or self.may_use_shared_servers, "pass embedded=True, or ask for `either_database`"
        self.folder, self.from_nothing = folder, from_nothing
        self.processes, self.commands, self.ports = {}, {}, {}
        self.postgres_url = services.postgres.url if services else DATABASE_URL
        self.redis_url = services.redis.url if services else REDIS_URL
        self.split = bool(self.postgres_url and self.redis_url) and not embedded
        #: The one certificate authority that the site trusts when it pushes. A stand-in push service writes this file.
        self.push_authority = folder / "push-authority.pem"
        own = {"ALLFOURS_DATA_DIR": str(folder / "data"), "REQUESTS_CA_BUNDLE": str(self.push_authority)}
        self.env = databases.command_environment(**own | settings)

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
        """Start the site, passing `arguments` to each web server. A restart keeps the ports."""
        roles = roles or (ONE_OF_EACH if self.split else ONE_PROCESS)
        if self.from_nothing and "serve" not in roles:
            assert self.run("migrate").returncode == 0
        for role, command in roles.items():
            self.commands[role] = command
            if command[0] in ("serve", "web"):
                self.commands[role] = [*command, "--port", str(self.ports.setdefault(role, free_port())), *arguments]
        self.revive(*roles)

    def kill(self, role, alone=False):
        """Send SIGKILL to a role's process and, unless `alone` is true, to its children."""
        kill(self.processes.pop(role), alone)

    def revive(self, *roles):
        """Run these roles' commands, and wait until the web servers among them answer."""
        with (self.folder / "log").open("a") as log:
            for role in roles:
                command = [*self.launcher, sys.executable, MANAGE, *self.commands[role]]
                self.processes[role] = subprocess.Popen(command, env=self.env, stdout=log, stderr=log, cwd=self.folder)
        eventually(lambda: all(self._answers(self.urls[role]) for role in roles if role in self.ports), 120)

    def stop(self):
        """Stop every process, and return the exit codes."""
        processes, self.processes = self.processes.values(), {}
        for process in processes:
            process.send_signal(signal.SIGCONT)
            process.terminate()
        return [process.wait(60) for process in processes]

    @property
    def urls(self):
        """Return the address of each web server, by role."""
        return {role: f"http://127.0.0.1:{port}" for role, port in self.ports.items()}

    @property
    def url(self):
        return next(iter(self.urls.values()), None)

    def run(self, *arguments, **options):
        """Run an `allfours` command on the site's data, and return the finished process."""
        command = [*self.launcher, sys.executable, MANAGE, *arguments]
        return subprocess.run(
            command, env=self.env, capture_output=True, text=True, timeout=120, check=False, **options
        )

    def token(self, name):
        return self.run("token", name, "--create").stdout.strip()

    @cached_property
    def client(self):
        """Return an API client for the account "operator", which is created on first use."""
        headers = {"Authorization": f"Bearer {self.token('operator')}"}
        return httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=60, verify=False)

    def api(self, method, path, **body):
        response = self.client.request(method, path, json=body or None)
        assert response.is_success, response.text
        return response.json()

    def bot_knockout(self, entries=8, size=1, levels=("club", "easy"), **plan):
        """Start an online knockout of bots in a new club. Return the club's slug and the competition's route."""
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
        """Wait until the competition at an API route has finished, and return the competition."""
        eventually(lambda: self.api("GET", route)["state"] == "finished", 120)
        return self.api("GET", route)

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
