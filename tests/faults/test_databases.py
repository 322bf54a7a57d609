"""Faults of the databases themselves: a bug in SQLite, a frozen PostgreSQL, and a connection pooler."""

import sqlite3
from contextlib import closing

import psycopg
import pytest
from django.db import connections

from allfours.runtime import postgresql_watchdog, sqlite_checkpoints
from tests.allfours.backups import sample
from tests.support import services
from tests.support.services import eventually
from tests.support.sites import ONE_PROCESS, Site


@pytest.mark.parametrize(
    ("version", "affected"),
    [
        *((version, True) for version in ((3, 40, 1), (3, 44, 5), (3, 45, 9), (3, 50, 6), (3, 51, 2))),
        *((version, False) for version in ((3, 44, 6), (3, 50, 7), (3, 51, 3), (3, 53, 0))),
    ],
)
def test_which_versions_of_sqlite_have_the_wal_reset_bug(version, affected):
    assert sqlite_checkpoints.has_wal_reset_bug(version) == affected


def test_on_such_a_version_every_checkpoint_is_made_under_the_write_lock(tmp_path, monkeypatch, django_db_blocker):
    path, connect, could_write = tmp_path / "site.sqlite3", sqlite3.connect, []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(connect(path, timeout=0)) as other:
                try:
                    could_write.append(bool(other.execute("BEGIN IMMEDIATE")))
                except sqlite3.OperationalError:
                    could_write.append(False)

    def traced(*arguments, **options):
        opened = connect(*arguments, **options)
        opened.set_trace_callback(try_to_write if path.name in str(arguments[0]) else None)
        return opened

    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 40, 1))
    monkeypatch.setattr(sqlite3, "connect", traced)
    settings = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "OPTIONS": {"init_command": "PRAGMA journal_mode=WAL"},
    }
    database = type(connections)({"default": settings})["default"]
    with django_db_blocker.unblock(), closing(database), database.cursor() as cursor:
        assert cursor.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
        cursor.execute("CREATE TABLE filler (bytes)")

        def grows():
            cursor.execute("INSERT INTO filler VALUES (zeroblob(1000000))")
            return path.stat().st_size > sqlite_checkpoints.LOG_BYTES

        eventually(grows)
    assert set(could_write) == {False}


@pytest.mark.slow
def test_a_slow_query_is_waited_for_and_a_frozen_server_is_not(servers, monkeypatch):
    monkeypatch.setattr(postgresql_watchdog, "PROBE_SECONDS", 1)
    with closing(postgresql_watchdog.WatchedConnection.connect(servers.postgres.url, autocommit=True)) as connection:
        assert connection.execute("SELECT 7 FROM pg_sleep(1.5)").fetchone() == (7,)
        with servers.postgres.frozen(), pytest.raises(psycopg.OperationalError, match="stopped answering"):
            connection.execute("SELECT 1")
        assert connection.closed


@pytest.mark.slow
@pytest.mark.skipif(not services.PgBouncer.program(), reason="needs PgBouncer")
def test_a_site_runs_behind_a_pooler_in_transaction_mode(servers, tmp_path):
    pooler, sheet = services.PgBouncer(servers.postgres), tmp_path / "results.csv"
    sheet.write_text("date,side a,side b,games a,games b\n2026-01-14,Sample Ann,Sample Bo,2,1\n")
    pooler.start()
    try:
        with Site(tmp_path, services=servers, ALLFOURS_PACE="0.02") as site:
            site.env["DATABASE_URL"] = (
                f"postgres://allfours@127.0.0.1:{pooler.port}/{site.database}?prepare_threshold=none"
            )
            site.start(roles=ONE_PROCESS)
            slug, route = site.bot_knockout(2, house_rules={"target": 2})
            site.finished(route)
            for command in (["import", "results", sheet, "--club", slug], ["backup", tmp_path / "site.zip"]):
                assert site.run(*command).stderr == ""
            assert site.api("GET", f"/clubs/{slug}/ratings")["count"] == 4
    finally:
        pooler.stop()
    assert len(sample.rows("tournaments_player", tmp_path / "site.zip")) == 4
    assert "Traceback" not in site.log, site.log
