"""The readiness check, the response that requests get during an outage, and the logs."""

import io
import logging
import re
import sqlite3
import time

import httpx
import psycopg
import pytest
import redis
from django import db
from django.conf import settings
from django.shortcuts import resolve_url
from django.test import Client
from django.urls import URLResolver, get_resolver

from allfours.celery import app
from allfours.health import worker_heartbeats
from allfours.runtime import logs
from core import service_errors
from core.errors import RateLimited
from games import rate_limits
from tests.faults.tournament import failing_checks, poll_slowly
from tournaments.results import reports

WORKERS = [worker_heartbeats.worker_name(queue) for queue in settings.TASK_QUEUES]


def as_django_raises(error):
    wrapped = db.OperationalError(*error.args)
    wrapped.__cause__ = error
    return wrapped


class TestReadiness:
    def test_a_real_site_becomes_ready(self, site):
        poll_slowly(lambda: not failing_checks(site))
        checks = httpx.get(f"{site.url}/readyz", timeout=60).json()["checks"]
        assert set(checks) == {"database", "disk", *["redis"] * site.split, *WORKERS, "beat", "sweep"}

    @pytest.mark.parametrize("silent", [*WORKERS, "beat", "hall.sweep"])
    def test_it_names_the_one_part_that_is_silent(self, tasks, time_machine, silent):
        everything = {*WORKERS, "beat", *worker_heartbeats.sweep_names()}
        worker_heartbeats.record(everything, 10)
        assert Client().get("/readyz").json()["ready"]
        time_machine.move_to(time.time() + 11)
        worker_heartbeats.record(everything - {silent}, 10)
        response = Client().get("/readyz")
        assert (response.status_code, response.json()["failing"]) == (503, [silent.removeprefix("hall.")])
        assert silent != "hall.sweep" or response.json()["checks"]["sweep"] == "not finished in 20 s: hall.sweep"

    def test_a_sweep_that_runs_but_fails_is_stalled(self, tasks, monkeypatch):
        import allfours.runtime.workers  # noqa: F401 - the import connects a worker's signal handlers

        monkeypatch.setattr(reports, "find_overdue_reports", lambda: 1 / 0)
        for name in ("results.sweep", "hall.sweep"):
            app.tasks[name].apply()
        assert worker_heartbeats.find_missing(["results.sweep", "hall.sweep"]) == ["results.sweep"]


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (as_django_raises(psycopg.OperationalError("connection refused")), 503),
        (as_django_raises(psycopg.errors.AdminShutdown()), 503),
        (redis.ConnectionError(), 503),
        (as_django_raises(psycopg.errors.DeadlockDetected()), 500),
        (as_django_raises(sqlite3.OperationalError("no such table")), 500),
        (ZeroDivisionError(), 500),
    ],
)
def test_only_an_outage_is_answered_as_one(cast, monkeypatch, error, status):
    def fail(*_):
        raise error

    monkeypatch.setattr(service_errors, "_failed_at", dict(service_errors._failed_at))
    for client, path in ((cast.browser(cast.owner), "/"), (cast.api(cast.owner).client, "/api/v1/competitions/1")):
        client.raise_request_exception = False
        with db.connection.execute_wrapper(fail):
            response = client.get(path)
        assert (response.status_code, b"cannot reach" in response.content) == (status, status == 503)


def test_an_sqlite_file_that_stays_locked_is_an_outage(tmp_path):
    holder, waiter = (sqlite3.connect(tmp_path / "file", timeout=0) for _ in range(2))
    holder.execute("BEGIN IMMEDIATE")
    with pytest.raises(sqlite3.OperationalError) as locked:
        waiter.execute("BEGIN IMMEDIATE")
    assert service_errors.failed_service(as_django_raises(locked.value)) == "the database"


class TestLogs:
    log = logging.getLogger("tournaments.sample")

    @pytest.fixture
    def lines(self):
        handler = logging.StreamHandler(io.StringIO())
        handler.setFormatter(logs.RedactingFormatter("web"))
        handler.addFilter(logs.RepeatFilter())
        # This handler goes first, because the console's filter rewrites records according to earlier tests.
        logging.root.handlers.insert(0, handler)
        yield lambda: handler.stream.getvalue().splitlines()
        logging.root.removeHandler(handler)

    def test_a_line_has_the_time_level_and_role(self, lines, time_machine):
        time_machine.move_to(86_400.25, tick=False)
        self.log.info("Hello.")
        assert re.fullmatch(r"1970-01-02T00:00:00.250Z INFO web\[\d+\] Hello.", *lines())

    def test_no_address_that_lets_its_holder_in_is_logged(self, lines):
        def routes(patterns, before="/"):
            for entry in patterns:
                route = f"{before}{entry.pattern}"
                yield from routes(entry.url_patterns, route) if isinstance(entry, URLResolver) else [route]

        secret = re.compile(r"<\w+:(token|code)>")
        paths = [
            secret.sub("12-0.Se_cret", route) for route in routes(get_resolver().url_patterns) if secret.search(route)
        ]
        assert len(paths) > 15
        for path in paths:
            self.log.error("Internal Server Error: %s", path)
        assert [line for line in lines() if "Se_cret" in line or "[hidden]" not in line] == []

    def test_a_traceback_loses_its_tokens_and_passwords(self, lines):
        self.log.error(
            "Failed", exc_info=ValueError(f"af_{'x-' * 21}x at redis://:p@ss@cache/0, http://a.example:80/b")
        )
        assert lines()[-1] == "ValueError: af_[hidden] at redis://[hidden]@cache/0, http://a.example:80/b"

    def test_an_outage_is_one_line_a_minute_and_other_errors_are_all_kept(self, lines, monkeypatch):
        for number in range(3):
            self.log.error("Task %s failed", number, exc_info=redis.ConnectionError("Connection\nrefused."))
            self.log.error("A bug", exc_info=ValueError())
        monkeypatch.setattr(logs, "QUIET_SECONDS", 0)
        self.log.warning("Lost", exc_info=redis.TimeoutError("Too slow."))
        assert [line.partition("] ")[2] for line in lines() if "Redis" in line] == [
            "Cannot reach Redis: Connection refused.",
            "Cannot reach Redis: Too slow. (2 more since this was last logged)",
        ]
        assert lines().count("ValueError") == 3

    def test_requests_that_django_turns_away_are_one_line_of_each_kind(self, tasks, lines, settings):
        settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10
        for number in range(3):
            assert Client().get("/", HTTP_HOST=f"{number}.example").status_code == 400
            assert Client().post(resolve_url(settings.LOGIN_URL), {"username": "a" * 20}).status_code == 400
        unknown, large = lines()
        assert "add '0.example' to ALLOWED_HOSTS" in unknown
        assert "Request body exceeded" in large

    def test_refusals_at_a_limit_are_one_line_that_names_nobody(self, tasks, lines):
        for _ in range(rate_limits.CHAT.times):
            rate_limits.CHAT.spend("a-guests-key")
        for _ in range(3):
            with pytest.raises(RateLimited):
                rate_limits.CHAT.spend("a-guests-key")
        assert [line.partition("] ")[2] for line in lines()] == [f"Refused at a limit: {rate_limits.CHAT.message}"]
