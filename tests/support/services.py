"""A throwaway PostgreSQL and Redis on loopback, which a test may kill and start again.

Run as a script, this runs a command beside the pair. That is before any set-up, so it uses only the standard library.
"""

import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path


def eventually(find, seconds=60):
    """The first true value that `find` gives. The limit only stops a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def free_port():
    """One below those that the system hands out, so that no client takes it while its server is down."""
    while True:
        port = random.SystemRandom().randrange(15_000, 32_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def children(process):
    """The ids of a process's children, on Linux. Elsewhere there seem to be none."""
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(child) for path in lists for child in path.read_text().split()]


def kill(process, alone=False):
    """SIGKILL a process and, unless it is to die `alone`, its children."""
    # Stopped, it can neither start another child nor notice that one has died.
    process.send_signal(signal.SIGSTOP)
    for child in [] if alone else children(process):
        with suppress(ProcessLookupError):
            os.kill(child, signal.SIGKILL)
    process.kill()
    process.wait()


def _program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    versions = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3]))
    return versions[-1] if versions else shutil.which(name)


def missing():
    return [name for name in ("initdb", "postgres", "pg_isready", "redis-server") if not _program(name)]


class _Service:
    stop_signal, owner = signal.SIGTERM, None

    def __init__(self, folder):
        self.folder, self.port, self.process = folder, free_port(), None

    def start(self):
        """Start, or start again on the same port."""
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
            for each in (*paused, self.process.pid):
                os.kill(each, signal.SIGCONT)

    def stop(self):
        if self.process:
            self.process.send_signal(signal.SIGCONT)
            self.process.send_signal(self.stop_signal)
            self.process.wait(60)


class Postgres(_Service):
    stop_signal, options = signal.SIGQUIT, ()
    # It refuses to run as root.
    owner = "postgres" if os.geteuid() == 0 else None

    @property
    def url(self):
        return f"postgres://allfours@127.0.0.1:{self.port}/postgres"

    def create(self):
        if self.owner:
            shutil.chown(self.folder, self.owner)
        options = ["--username=allfours", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        command = [_program("initdb"), "--pgdata=data", *options]
        subprocess.run(command, stdout=subprocess.DEVNULL, cwd=self.folder, user=self.owner, check=True)

    def command(self):
        address = ["-h", "127.0.0.1", "-p", str(self.port), "-k", self.folder]
        settings = ["-c", "max_connections=200", "-c", "random_page_cost=1.1"]  # as docs/larger-site.md advises
        return [_program("postgres"), "-D", "data", *address, *settings, *self.options]

    def answers(self):
        return subprocess.run([_program("pg_isready"), "--quiet", "--dbname", self.url], check=False).returncode == 0


class Redis(_Service):
    """It saves nothing, so it always starts empty."""

    options = ()

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [_program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", "", *self.options]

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
    """Without `fsync` PostgreSQL is quicker. What it has committed still outlives a kill, though not a power cut."""

    def __init__(self, fsync=True):
        self.fsync = fsync

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="allfours-servers.", dir="/tmp"))
        self.postgres, self.redis = Postgres(self.folder), Redis(self.folder)
        self.postgres.options = () if self.fsync else ("-c", "fsync=off")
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


if __name__ == "__main__":
    if missing():
        sys.exit(f"This needs PostgreSQL and Redis: {missing()[0]} was not found.")
    if not sys.argv[1:]:
        sys.exit("Give the command to run, such as scripts/test.")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with Services() as services:
        named = {"ALLFOURS_TEST_DATABASE_URL": services.postgres.url, "ALLFOURS_TEST_REDIS_URL": services.redis.url}
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | named, check=False).returncode)
