import gc
import shutil
from collections import deque
from pathlib import Path

import pytest
from django.core.cache import cache
from django.db import connection, transaction
from django.test import TransactionTestCase

from allfours.celery import app
from core import retries
from tests.support import databases
from tests.support.cast import Cast
from tests.support.sites import DATABASE_URL, Site
from tests.support.stored_text import names_logged_as_text


class HeldTasks:
    """Stands in for the broker, so that a test decides when a task runs, or that it is lost or repeated."""

    def __init__(self):
        self.waiting = deque()

    def send(self, name, arguments, countdown=None, **options):
        self.waiting.append((name, arguments, countdown))

    def run(self, only=None, times=1):
        """Run waiting tasks, and those that they queue, until none is left."""
        while task := next((task for task in self.waiting if only is None or task[0] in only), None):
            self.waiting.remove(task)
            for _ in range(times):
                self.call(*task[:2])

    def call(self, name, arguments):
        app.tasks[name](*arguments)

    def lose(self):
        self.waiting.clear()

    def sweep(self):
        self.waiting.extend((task, (), None) for task in app.conf.beat_schedule)
        self.run()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings):
    """The tests' own database also starts as a copy of a migrated one."""
    options = connection.settings_dict["TEST"]
    if DATABASE_URL:
        options["TEMPLATE"] = databases.migrated_postgres(DATABASE_URL)
    else:
        shutil.copy(databases.migrated_sqlite(), options["NAME"])


@pytest.fixture(scope="session")
def django_db_keepdb():
    """Django would otherwise delete the copied file. It goes with its folder when the run ends."""
    return not DATABASE_URL


@pytest.fixture(scope="session", autouse=True)
def quick_emptying():
    """Django's flush truncates every table and remakes the permissions, which takes longer than most tests do."""

    def empty(_):
        with transaction.atomic(), connection.cursor() as cursor:
            for table in connection.introspection.django_table_names(only_existing=True):
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", empty)
        yield


@pytest.fixture
def failing_rows():
    """Lets a row's failure be logged and set aside, as on a real site. Without it, the failure fails the test."""


def raise_again(job, row, error):
    raise error


@pytest.fixture
def tasks(transactional_db, monkeypatch, request):
    held = HeldTasks()
    app.loader.import_default_modules()
    monkeypatch.setattr(app, "send_task", held.send)
    if "failing_rows" not in request.fixturenames:
        monkeypatch.setattr(retries, "record_failure", raise_again)
    cache.clear()
    return held


@pytest.fixture
def cast(tasks):
    yield Cast(tasks)
    assert not names_logged_as_text(), "name people in the audit log through clubs.mentions.mention"


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A real site in its own processes: embedded, or web, worker and beat when test servers are named."""
    with Site(tmp_path_factory.mktemp("site"), ALLFOURS_PACE="0.02") as running:
        running.start()
        yield running
    assert "Traceback" not in running.log, running.log


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow, as CI does")
    parser.addoption("--thorough", action="store_true", help="also run the tests that are too long for CI")
    parser.addoption("--ran", action="append", default=[], help="leave out the quick tests whose ids start like this")


def pytest_collection_finish():
    """As in the server, the garbage collector skips what has been loaded."""
    gc.freeze()
    gc.set_threshold(10_000)


def pytest_collection_modifyitems(config, items):
    """A slow or thorough test runs with its option, or when its file is named."""
    # pytest-django puts database tests first, which would leave these long ones to finish alone.
    items.sort(key=lambda item: item.path.parent.name not in ("faults", "keeping", "site"))
    named = [Path(argument.partition("::")[0]).resolve() for argument in config.args]

    def is_wanted(item):
        for tier in ("thorough", "slow"):
            if item.get_closest_marker(tier):
                return config.getoption(f"--{tier}") or item.path in named
        return not item.nodeid.startswith(tuple(config.getoption("--ran")))

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)
