"""Empty databases for tests. The tables are created once, and the result is copied."""

import fcntl
import hashlib
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
from django.db import connection, transaction

ROOT = Path(__file__).resolve().parents[2]
MANAGE = ROOT / "manage.py"
CACHE = ROOT / ".test_cache"


def command_environment(**settings):
    """Return the environment for an `allfours` command, with none of the developer's own settings."""
    inherited = {name: value for name, value in os.environ.items() if "ALLFOURS_" not in name}
    # Otherwise every command would compile the project again.
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)
    # NumPy, which openpyxl imports, would otherwise start a thread that spins for a third of a second.
    inherited["OPENBLAS_NUM_THREADS"] = "1"
    # A site that is left idle would otherwise spend seconds on each rated game that a test has played.
    inherited["ALLFOURS_IDLE_REVIEWS"] = "off"
    return inherited | {"DJANGO_SETTINGS_MODULE": "allfours.settings", "DATABASE_URL": "", "REDIS_URL": ""} | settings


def with_database(url, name):
    """Return the URL of another database on the same server."""
    return urlsplit(url)._replace(path=f"/{name}").geturl()


def run_sql(url, statement):
    """Run a statement on PostgreSQL, outside Django, and return its rows if it has any."""
    with psycopg.connect(url, autocommit=True) as server:
        cursor = server.execute(statement)
        return cursor.description and cursor.fetchall()


def delete_all_rows():
    """Empty every table of the tests' own database."""
    tables = connection.introspection.django_table_names()
    statements = [f"DELETE FROM {connection.ops.quote_name(table)}" for table in tables]
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in ["; ".join(statements)] if connection.vendor == "postgresql" else statements:
            cursor.execute(statement)


def migrated_sqlite():
    """Return the path of a migrated SQLite file, for the caller to copy."""
    path = CACHE / f"{_template_name()}.sqlite3"
    with _lock_cache() as scratch:
        if not path.exists():
            _migrate(scratch)
            (scratch / "allfours.sqlite3").replace(path)
    return path


def migrated_postgres(url):
    """Return the name of a migrated database on a PostgreSQL server, for the caller to use as a template."""
    name, draft_url = _template_name(), with_database(url, "migrating")
    with _lock_cache() as scratch:
        if (name,) not in run_sql(url, "SELECT datname FROM pg_database"):
            run_sql(url, "DROP DATABASE IF EXISTS migrating")
            run_sql(url, "CREATE DATABASE migrating")
            _migrate(scratch, DATABASE_URL=draft_url)
            run_sql(url, f"ALTER DATABASE migrating RENAME TO {name}")
    return name


@cache
def _template_name():
    """Return a name that changes with the project's migrations, and with the pins, since libraries have theirs too."""
    sources = [ROOT / "requirements.txt", *sorted(ROOT.glob("*/migrations/*.py"))]
    digest = hashlib.sha256(b"".join(path.name.encode() + path.read_bytes() for path in sources))
    return f"migrated_{digest.hexdigest()[:12]}"


@contextmanager
def _lock_cache():
    """Lock the cache folder against other test workers, and yield a scratch folder inside it."""
    CACHE.mkdir(exist_ok=True)
    with (CACHE / "lock").open("w") as lock, tempfile.TemporaryDirectory(dir=CACHE) as folder:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield Path(folder)


def _migrate(folder, **settings):
    command = [sys.executable, MANAGE, "migrate", "--verbosity=0", "--skip-checks"]
    subprocess.run(command, env=command_environment(ALLFOURS_DATA_DIR=str(folder), **settings), check=True)
