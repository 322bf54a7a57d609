"""Each part of a production site is killed in the middle of a tournament, for longer than a turn's clock."""

import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.faults.tournament import SETTINGS, failing_checks, poll_slowly, tournament_in_play
from tests.security.browsers import Browser
from tests.support.sites import PRODUCTION, Site
from tournaments.uptime.outages import HEARTBEAT_TIMEOUT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def stack(servers, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("production"), services=servers, **SETTINGS) as site:
        site.start(roles=PRODUCTION)
        yield site


@pytest.fixture
def production(stack, servers):
    """Yield a site of two web processes, two workers and beat. Afterwards, restart what a failed test left dead."""
    yield stack
    for server in (servers.postgres, servers.redis):
        if server.process.poll() is not None:
            server.start()
    stack.revive(*PRODUCTION.keys() - stack.processes.keys())


def test_a_web_process_dies_while_the_workers_and_the_other_live(production):
    with tournament_in_play(production) as tournament:
        production.kill("web")
        tournament.outlast_the_clock()
        production.revive("web")


def test_a_worker_dies(production):
    with tournament_in_play(production) as tournament:
        production.kill("worker")
        poll_slowly(lambda: {"worker:bots", "worker:results"} <= failing_checks(production))
        assert failing_checks(production) <= {"worker:bots", "worker:results", "sweep"}
        tournament.outlast_the_clock()
        production.revive("worker")
    assert "Clocks are held, with no sign of life from worker:bots, worker:results" in production.log
    assert tournament.answers_meanwhile - {None} == {201}


def test_beat_dies(production):
    # The reserve puts Ann's deadline so far off that no sweep can already have queued her time-out.
    with tournament_in_play(production, reserve_seconds=10) as tournament:
        production.kill("beat")
        poll_slowly(lambda: failing_checks(production) == {"beat", "sweep"})
        time.sleep(HEARTBEAT_TIMEOUT.total_seconds())  # A shorter gap in the web's heartbeats is not an outage.
        tournament.outlast_the_clock()
        production.revive("beat")
    assert tournament.answers_meanwhile - {None} == {201}


def test_redis_dies_and_loses_its_queue(production, servers):
    with tournament_in_play(production) as tournament:
        servers.redis.kill()
        assert failing_checks(production) == {"redis"}
        assert httpx.get(f"{production.url}/healthz", timeout=60).status_code == 200
        assert "your account" in Browser(production.url).sign_up().http.get("/").text
        tournament.outlast_the_clock()
        servers.redis.start()
    assert tournament.answers_meanwhile - {None} == {201}
    assert "Cannot reach Redis" in production.log


def test_postgresql_dies(production, servers):
    with tournament_in_play(production) as tournament:
        servers.postgres.kill()
        paths = ("/readyz", "/healthz", tournament.ann.link, f"/api/v1{tournament.route}")
        with ThreadPoolExecutor() as threads:
            ready, healthy, page, api = threads.map(lambda path: production.client.get(production.url + path), paths)
        assert [response.status_code for response in (ready, healthy, page, api)] == [503] * 4
        assert ready.json()["checks"]["database"] == "not answering"
        assert "Back in a moment" in page.text
        assert ("cannot reach the database" in api.json()["detail"], api.headers["Retry-After"]) == (True, "5")
        tournament.outlast_the_clock()
        servers.postgres.start()
    assert tournament.answers_meanwhile - {None} <= {503}
    assert "Cannot reach the database" in production.log


def test_postgresql_freezes(production, servers):
    path = f"{production.url}/api/v1/clubs/none"
    assert production.client.get(path).status_code == 404
    with servers.postgres.frozen(), ThreadPoolExecutor() as threads:
        page, ready = threads.map(production.client.get, (path, f"{production.url}/readyz"))
    assert (page.status_code, ready.json()["checks"]["database"]) == (503, "not answering")
    poll_slowly(lambda: production.client.get(path).status_code == 404)
