"""Empty databases that are already migrated, because copying one is far quicker than migrating another."""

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

ROOT = Path(__file__).resolve().parents[2]
MANAGE = ROOT / "manage.py"
CACHE = ROOT / ".test_cache"


def command_environment(**settings):
    """For a command of the site: none of the developer's own settings, and no compiling afresh in each process."""
    kept = {name: value for name, value in os.environ.items() if "ALLFOURS_" not in name}
    kept.pop("PYTHONDONTWRITEBYTECODE", None)
    return kept | {"DJANGO_SETTINGS_MODULE": "allfours.settings", "DATABASE_URL": "", "REDIS_URL": ""} | settings


def with_database(url, name):
    """The address of another database on the same server."""
    return urlsplit(url)._replace(path=f"/{name}").geturl()


def run_sql(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.description and cursor.fetchall()


def migrated_sqlite():
    """The file to copy."""
    path = CACHE / f"{_name()}.sqlite3"
    with _alone() as folder:
        if not path.exists():
            _migrate(folder)
            (folder / "allfours.sqlite3").replace(path)
    return path


def migrated_postgres(url):
    """The name of the template to copy, on this server."""
    with _alone() as folder:
        if (_name(),) not in run_sql(url, "SELECT datname FROM pg_database"):
            run_sql(url, "DROP DATABASE IF EXISTS migrating")
            run_sql(url, "CREATE DATABASE migrating")
            _migrate(folder, DATABASE_URL=with_database(url, "migrating"))
            run_sql(url, f"ALTER DATABASE migrating RENAME TO {_name()}")
    return _name()


@cache
def _name():
    """The pins stand for the migrations of Django and the other libraries."""
    sources = [ROOT / "requirements.txt", *sorted(ROOT.glob("*/migrations/*.py"))]
    digest = hashlib.sha256(b"".join(path.name.encode() + path.read_bytes() for path in sources))
    return f"migrated_{digest.hexdigest()[:12]}"


@contextmanager
def _alone():
    """A scratch folder, while parallel test workers wait."""
    CACHE.mkdir(exist_ok=True)
    with (CACHE / "lock").open("w") as lock, tempfile.TemporaryDirectory(dir=CACHE) as folder:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield Path(folder)


def _migrate(folder, **settings):
    command = [sys.executable, MANAGE, "migrate", "--verbosity=0", "--skip-checks"]
    subprocess.run(command, env=command_environment(ALLFOURS_DATA_DIR=str(folder), **settings), check=True)
