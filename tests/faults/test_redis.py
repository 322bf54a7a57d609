"""A Redis that restarts, fills up, holds a pickle, or has the wrong certificate."""

import pickle
import re
import subprocess

import httpx
import pytest
import redis

from allfours.runtime.cache import RedisWithFallbackCache
from tests.faults.tournament import failing_checks, poll_slowly
from tests.support import services
from tests.support.browsing import submit
from tests.support.sites import FAST, ONE_PROCESS, Site

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def embedded(servers, tmp_path_factory):
    """Run `allfours serve` with PostgreSQL and Redis."""
    with Site(tmp_path_factory.mktemp("redis"), services=servers, **FAST) as site:
        site.start(roles=ONE_PROCESS)
        poll_slowly(lambda: not failing_checks(site))
        yield site
    assert "Traceback" not in site.log, site.log


def plays_and_rates_a_match(site):
    slug, route = site.bot_knockout(2, house_rules={"target": 2})
    return site.finished(route) and site.api("GET", f"/clubs/{slug}/ratings")["count"] == 2


def test_each_embedded_worker_returns_to_its_own_queue_after_a_restart(embedded, servers):
    servers.redis.kill()
    poll_slowly(lambda: "Cannot reach Redis" in embedded.log)
    servers.redis.start()
    poll_slowly(lambda: not failing_checks(embedded))
    assert plays_and_rates_a_match(embedded)


def test_people_can_sign_up_and_in_while_redis_is_full(embedded, servers):
    def sign_in(password):
        with httpx.Client(base_url=embedded.url, timeout=60) as http:
            return submit(http, "/account/sign-in/", login="una", password=password).status_code

    with redis.from_url(servers.redis.url) as server, httpx.Client(base_url=embedded.url, timeout=60) as http:
        server.config_set("maxmemory", 1)
        try:
            assert http.get("/readyz").json()["checks"]["redis"] == "full"
            account = {"name": "Sample Una", "username": "una", "password1": "a long phrase"}
            assert submit(http, "/account/sign-up/", **account).status_code == 302
            assert [sign_in(password) for password in ("a long phrase", "wrong", "a long phrase")] == [302, 200, 302]
        finally:
            server.config_set("maxmemory", 0)
    poll_slowly(lambda: not failing_checks(embedded))
    assert plays_and_rates_a_match(embedded)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_the_cache_holds_json_and_never_unpickles(servers, tmp_path):
    cache = RedisWithFallbackCache(servers.redis.url, {})
    cache.set_many({"times": [1.5, 2], "count": 1})
    assert (cache.incr("count"), cache.get("times")) == (2, [1.5, 2])
    assert (cache.decr("count"), cache.touch("count", 60), cache.touch("unknown", 60)) == (1, True, False)
    with redis.from_url(servers.redis.url) as server:
        assert server.get(cache.make_key("times")) == b"[1.5, 2]"
        server.set(cache.make_key("times"), pickle.dumps(Trap(tmp_path / "ran")))
    assert (cache.get("times", []), (tmp_path / "ran").exists()) == ([], False)


CONNECT = """
import kombu, redis
from allfours.celery import app
try:
    app.connection_for_write().ensure_connection(max_retries=0).default_channel.client.ping()
    print("connected")
except (kombu.exceptions.OperationalError, redis.ConnectionError) as error:
    print(error)
"""


@pytest.mark.usefixtures("servers")
def test_celery_checks_the_certificate_of_a_redis_over_tls(tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", services.free_port()
    new = "openssl req -x509 -nodes -newkey ed25519 -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run([*new.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    server = services.Redis(tmp_path)
    server.options = (
        f"--tls-port {port} --tls-cert-file {certificate} --tls-key-file {key} --tls-auth-clients no".split()
    )

    def connect(url):
        site = Site(tmp_path, embedded=True, REDIS_URL=url)
        return site.run("shell", "--no-imports", "--verbosity=0", "--command", CONNECT).stdout

    server.start()
    try:
        assert re.search("self.signed certificate", connect(f"rediss://localhost:{port}/0"))
        assert "mismatch" in connect(f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate}")
        assert connect(f"rediss://localhost:{port}/0?ssl_ca_certs={certificate}") == "connected\n"
    finally:
        server.stop()
