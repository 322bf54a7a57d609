"""A throwaway PostgreSQL and Redis on loopback, which a test may kill and start again.

scripts/with-servers runs this file before .venv exists, so it imports only the standard library.
"""

import argparse
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path


def eventually(check, seconds=60):
    """Call `check` until it returns a true value, and return that value. `seconds` stops a broken test from hanging."""
    started = time.monotonic()
    while not (value := check()):
        waited = time.monotonic() - started
        assert waited < seconds, f"the condition was still false after {seconds} s"
        # Each call takes processor time from whatever is being waited for, so the calls get rarer.
        time.sleep(min(0.03 + waited / 10, 0.3))
    return value


def free_port():
    """Return an unused port below the ephemeral range, so that no client takes the port while its server is down."""
    while True:
        port = secrets.choice(range(15_000, 32_000))
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def children(process):
    """Return the ids of a process's children. The list is always empty on systems other than Linux."""
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(child) for path in lists for child in path.read_text().split()]


def kill(process, alone=False):
    """Send SIGKILL to a process and, unless `alone` is true, to its children."""
    # A stopped process can neither start another child nor notice that a child has died.
    process.send_signal(signal.SIGSTOP)
    for child in [] if alone else children(process):
        with suppress(ProcessLookupError):
            os.kill(child, signal.SIGKILL)
    process.kill()
    process.wait()


def find_program(name):
    """Return a program's path, or None. Debian keeps PostgreSQL's programs off the PATH."""
    versions = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3]))
    return versions[-1] if versions else shutil.which(name)


def missing():
    """Return the names of the server programs that are not installed."""
    return [name for name in ("initdb", "postgres", "pg_isready", "redis-server") if not find_program(name)]


class _Service:
    stop_signal, owner = signal.SIGTERM, None

    def __init__(self, folder):
        self.folder, self.port, self.process = folder, free_port(), None

    def start(self):
        """Start the server and wait until it answers. A restart keeps the port."""
        path = self.folder / f"{type(self).__name__.lower()}.log"
        with path.open("a") as log:
            self.process = subprocess.Popen(self.command(), stdout=log, stderr=log, cwd=self.folder, user=self.owner)

        def ready():
            assert self.process.poll() is None, path.read_text()
            return self.answers()

        eventually(ready)

    def kill(self):
        kill(self.process)

    @contextmanager
    def frozen(self):
        """Pause the server and its children. Its sockets stay open, and nothing answers on them."""
        self.process.send_signal(signal.SIGSTOP)
        paused = children(self.process)
        for child in paused:
            os.kill(child, signal.SIGSTOP)
        try:
            yield
        finally:
            for pid in (*paused, self.process.pid):
                os.kill(pid, signal.SIGCONT)

    def stop(self):
        if self.process:
            self.process.send_signal(signal.SIGCONT)
            self.process.send_signal(self.stop_signal)
            self.process.wait(60)


class Postgres(_Service):
    stop_signal, options = signal.SIGQUIT, ()
    # PostgreSQL refuses to run as root.
    owner = "postgres" if os.geteuid() == 0 else None

    @property
    def url(self):
        return f"postgres://allfours@127.0.0.1:{self.port}/postgres"

    def create(self):
        if self.owner:
            shutil.chown(self.folder, self.owner)
        options = ["--username=allfours", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        command = [find_program("initdb"), "--pgdata=data", *options]
        subprocess.run(command, stdout=subprocess.DEVNULL, cwd=self.folder, user=self.owner, check=True)

    def command(self):
        address = ["-h", "127.0.0.1", "-p", str(self.port), "-k", self.folder]
        settings = ["-c", "max_connections=200", "-c", "random_page_cost=1.1"]  # as docs/larger-site.md advises
        return [find_program("postgres"), "-D", "data", *address, *settings, *self.options]

    def answers(self):
        return (
            subprocess.run([find_program("pg_isready"), "--quiet", "--dbname", self.url], check=False).returncode == 0
        )


class Redis(_Service):
    """A Redis server that saves nothing, and so always starts empty."""

    options = ()

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [
            find_program("redis-server"),
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
            *self.options,
        ]

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True
        return False


class PgBouncer(_Service):
    """A pooler in transaction mode, which gives each transaction the next of several connections to PostgreSQL."""

    owner, answers = Postgres.owner, Redis.answers

    def __init__(self, postgres):
        super().__init__(postgres.folder)
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=allfours\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 3\n"
        )

    @staticmethod
    def program():
        return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")

    def command(self):
        return [self.program(), "pgbouncer.ini"]


class Services:
    """A context manager that runs a PostgreSQL and a Redis.

    Without `fsync`, PostgreSQL is quicker, and its commits still survive a kill, though not a power cut.
    """

    def __init__(self, fsync=True):
        self.fsync = fsync

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="allfours-servers.", dir="/tmp"))
        self.postgres, self.redis = Postgres(self.folder), Redis(self.folder)
        self.postgres.options = () if self.fsync else ("-c", "fsync=off", "-c", "full_page_writes=off")
        try:
            self.postgres.create()
            self.postgres.start()
            self.redis.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self.redis.stop()
        self.postgres.stop()
        shutil.rmtree(self.folder)


def main():
    parser = argparse.ArgumentParser("scripts/with-servers")
    parser.add_argument("--no-fsync", action="store_true", help="quicker for tests, but unfair in a benchmark")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    if missing():
        sys.exit(f"This needs PostgreSQL and Redis: {missing()[0]} was not found.")
    if not options.command:
        sys.exit("Give the command to run, such as scripts/test.")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with Services(fsync=not options.no_fsync) as services:
        urls = {"ALLFOURS_TEST_DATABASE_URL": services.postgres.url, "ALLFOURS_TEST_REDIS_URL": services.redis.url}
        sys.exit(subprocess.run(options.command, env=os.environ | urls, check=False).returncode)


if __name__ == "__main__":
    main()
