"""The fixtures that all tests share, and the rules for which tests run and in what order."""

import gc
import shutil
from itertools import takewhile
from pathlib import Path

import pytest
from django.core.cache import cache
from django.db import connection
from django.test import TransactionTestCase

from allfours.celery import app
from core import retries
from tests.support import databases
from tests.support.cast import Cast
from tests.support.held_tasks import HeldTasks
from tests.support.luck import fix_luck
from tests.support.sites import DATABASE_URL, FAST, Site
from tests.support.stored_text import names_logged_as_text

SHARED_SITE = pytest.StashKey[Site]()
IS_PAST_SITE_TESTS = pytest.StashKey[bool]()


@pytest.fixture(scope="session")
def either_database():
    """Declare that a test uses the run's database, whichever kind that is, so that CI runs the test on both kinds.

    Django's database fixtures and `site` include this fixture. A test that makes its own `Site` asks for it by name.
    """


@pytest.fixture
def postgresql(either_database):
    """Skip the test unless the run has PostgreSQL and Redis."""
    if not DATABASE_URL:
        pytest.skip("needs PostgreSQL and Redis: run it under scripts/with-servers")


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings, either_database):
    """Start the tests' database as a copy of a migrated one."""
    options = connection.settings_dict["TEST"]
    if DATABASE_URL:
        options["TEMPLATE"] = databases.migrated_postgres(DATABASE_URL)
    else:
        shutil.copy(databases.migrated_sqlite(), options["NAME"])


@pytest.fixture(scope="session")
def django_db_keepdb():
    """Stop Django from deleting the copied SQLite file. The file's folder is removed when the run ends."""
    return not DATABASE_URL


@pytest.fixture(scope="session", autouse=True)
def quick_teardown():
    """Empty the database between tests by deleting its rows, and keep the connection open.

    Django would truncate every table, recreate the permissions and reconnect, which takes longer than most tests do.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", lambda _: databases.delete_all_rows())
        patch.setattr(TransactionTestCase, "_should_reload_connections", lambda _: False)
        yield


@pytest.fixture(scope="session")
def celery_app():
    """Register every task. This is done once, because Celery also runs Django's system checks each time."""
    app.loader.import_default_modules()
    return app


@pytest.fixture
def failing_rows():
    """Let a task log a row's failure and retry it later, as on a real site. Otherwise the failure fails the test."""


def reraise(job, row, error):
    raise error


@pytest.fixture
def tasks(transactional_db, celery_app, monkeypatch, request):
    """Hold each Celery task in a list until the test runs it."""
    held = HeldTasks()
    monkeypatch.setattr(celery_app, "send_task", held.send)
    if "failing_rows" not in request.fixturenames:
        monkeypatch.setattr(retries, "record_failure", reraise)
    cache.clear()
    return held


@pytest.fixture
def cast(tasks, monkeypatch, request):
    """Make a club with one account in each role. Afterwards, check that the audit log spells out nobody's name."""
    fix_luck(monkeypatch, request.node.nodeid)
    yield Cast(tasks)
    assert not names_logged_as_text(), "name people in the audit log through `mention`"


@pytest.fixture(scope="session")
def site(tmp_path_factory, either_database, pytestconfig):
    """Run a real site that tests share: one embedded process, or web, worker and beat under scripts/with-servers."""
    with Site(tmp_path_factory.mktemp("site"), **FAST) as running:
        running.start()
        pytestconfig.stash[SHARED_SITE] = running
        yield running
    assert "Traceback" not in running.log, running.log


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow, as CI does")


def pytest_itemcollected(item):
    """Mark each test that uses the run's database. CI's second pass selects tests by this mark."""
    if "either_database" in item.fixturenames or item.get_closest_marker("django_db"):
        item.add_marker("database")


def pytest_collection_modifyitems(config, items):
    """Leave out the slow tests, unless --slow or their file's name is given, and put the longest files first."""
    named_files = [Path(argument.partition("::")[0]).resolve() for argument in config.args]

    def is_wanted(item):
        return config.getoption("--slow") or item.path in named_files or not item.get_closest_marker("slow")

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)

    # The fault tests mostly wait, so other workers can compute meanwhile. Files that share a browser or a site stay
    # together. Quick files come last, so that the workers finish at about the same time.
    site_files = {item.path for item in items if "site" in item.fixturenames}
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(
        key=lambda item: (
            not item.nodeid.startswith("tests/faults/"),
            not item.nodeid.startswith("tests/journeys/"),
            "chromium" in item.fixturenames,  # Django refuses queries once Playwright's event loop is running.
            item.path not in site_files,
            item.path not in slow_files,
            item.path,
        )
    )


def pytest_collection_finish(session):
    for item in takewhile(lambda item: "site" not in item.fixturenames, reversed(session.items)):
        item.stash[IS_PAST_SITE_TESTS] = True
    # As in the server, the garbage collector skips everything that has been loaded so far.
    gc.freeze()
    gc.set_threshold(10_000)


def pytest_runtest_setup(item):
    Site.may_use_shared_servers = bool(item.get_closest_marker("database"))
    if IS_PAST_SITE_TESTS in item.stash and SHARED_SITE in item.config.stash:
        # An idle site's sweeps and heartbeats would take processor time from all the remaining tests.
        item.config.stash[SHARED_SITE].stop()
