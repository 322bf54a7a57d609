"""What a site on the internet relies on: HTTPS, trusted proxies, a limit on bodies, and shared rate limits."""

import json
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest
from redis import Redis

from allfours.runtime.body_limit import MAX_BODY
from allfours.runtime.proxies import TrustedProxyMiddleware
from tests.security.browsers import Browser
from tests.support import services
from tests.support.sites import DATABASE_URL, Site

HTTPS = {"ALLFOURS_SITE_URL": "https://cards.example.org"}


def as_seen(peer, site_is_https=False, kind="http", **forwarded):
    async def app(scope, receive, send):
        return None

    headers = [(f"x-forwarded-{name}".lower().encode(), value.encode()) for name, value in forwarded.items()]
    scope = {"type": kind, "scheme": "http", "client": (peer, 1), "headers": headers}
    with pytest.raises(StopIteration):
        TrustedProxyMiddleware(app, ["127.0.0.1", "10.0.0.0/8"], site_is_https)(scope, None, None).send(None)
    return scope["client"][0], scope["scheme"]


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("127.0.0.1", "192.0.2.1", "192.0.2.1"),
        ("127.0.0.1", "198.51.100.7, 192.0.2.1", "192.0.2.1"),
        ("10.1.1.1", "198.51.100.7, 192.0.2.1, 10.2.2.2", "192.0.2.1"),
        ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
        ("192.0.2.1", "127.0.0.1", "192.0.2.1"),
    ],
)
def test_only_a_trusted_proxy_can_name_the_client(peer, forwarded, client, caplog):
    assert as_seen(peer, For=forwarded)[0] == client
    assert ("ALLFOURS_TRUSTED_PROXIES" in caplog.text) == (peer == client)


def test_only_a_trusted_proxy_can_vouch_for_https():
    assert as_seen("127.0.0.1", proto="https")[1] == as_seen("127.0.0.1", site_is_https=True)[1] == "https"
    assert as_seen("127.0.0.1", site_is_https=True, kind="websocket")[1] == "wss"
    assert as_seen("127.0.0.1", site_is_https=True, proto="http")[1] == as_seen("127.0.0.1")[1] == "http"
    assert as_seen("192.0.2.1", site_is_https=True, proto="https")[1] == "http"


@pytest.fixture(scope="module")
def https_site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("https"), embedded=True, **HTTPS) as site:
        site.start()
        yield site
    assert "Traceback" not in site.log, site.log


@pytest.mark.slow
@pytest.mark.parametrize("declared", [True, False], ids=["declared", "in chunks"])
def test_a_huge_body_is_refused_before_it_has_all_been_sent(https_site, declared):
    with closing(HTTPConnection(https_site.url.removeprefix("http://"), timeout=60)) as connection:
        connection.putrequest("POST", "/api/v1/clubs")
        connection.putheader(*("Content-Length", 10**12) if declared else ("Transfer-Encoding", "chunked"))
        connection.endheaders()
        if not declared:
            connection.send(b"%x\r\n" % (2 * MAX_BODY) + b"x" * (MAX_BODY + 1))
        answer = connection.getresponse()
        assert (answer.status, json.load(answer)) == (413, {"detail": "The request's body is too large."})
    large = https_site.client.post("/clubs", json={"name": "x" * 3_000_000, "slug": "large"})
    assert (large.status_code, "too large" in large.json()["detail"]) == (413, True)


@pytest.mark.slow
def test_djangos_deployment_checks_pass(tmp_path):
    servers = {"DATABASE_URL": "postgres://allfours@127.0.0.1:1/allfours", "REDIS_URL": "redis://127.0.0.1:1/0"}
    checked = Site(tmp_path, embedded=True, **HTTPS, **servers).run("check", "--deploy", "--fail-level", "DEBUG")
    # The two silenced checks ask for HSTS on subdomains and HSTS preloading. allfours/settings.py says why not.
    assert checked.stdout == "System check identified no issues (2 silenced).\n", checked.stderr


@pytest.mark.slow
@pytest.mark.parametrize("proxies", ["*", "proxy.example.org"])
def test_a_proxy_that_is_no_address_is_explained(tmp_path, proxies):
    refused = Site(tmp_path, embedded=True, ALLFOURS_TRUSTED_PROXIES=proxies).run("check")
    assert (refused.returncode, refused.stderr.count("ALLFOURS_TRUSTED_PROXIES: ")) == (1, 1)


@pytest.mark.slow
def test_an_https_site_keeps_to_https(https_site):
    public = {"Host": "cards.example.org", "X-Forwarded-For": "192.0.2.1"}
    plain, secure = (
        Browser(https_site.url, headers=public | {"X-Forwarded-Proto": scheme}) for scheme in ("http", "https")
    )
    assert plain.http.get("/lobby/?a=1").headers["Location"] == "https://cards.example.org/lobby/?a=1"
    assert plain.http.get("/healthz").status_code == 200
    page = secure.http.get("/account/sign-in/")
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
    assert "; Secure" in page.headers["Set-Cookie"]
    # A script on the same machine needs no proxy.
    assert https_site.api("POST", "/clubs", name="Crown", slug="crown")["slug"] == "crown"


@pytest.mark.slow
@pytest.mark.usefixtures("postgresql")
def test_web_processes_share_their_counts_and_keep_their_own_without_redis(tmp_path, request):
    def tries(*webs):
        """Try to change a password on each web process, and return the statuses. The limit is five tries a minute."""
        return [ann.post(f"{web}/account/password/").status_code for web in webs]

    redis = services.Redis(tmp_path)
    redis.start()
    request.addfinalizer(redis.stop)
    with Site(tmp_path, services=SimpleNamespace(postgres=SimpleNamespace(url=DATABASE_URL), redis=redis)) as site:
        site.start(roles={"web": ["web"], "web-2": ["web"]})
        one, other = site.urls.values()
        site.api("POST", "/clubs", name="Crown", slug="crown")
        ann = Browser(one).sign_up()
        assert tries(*[one, other] * 4) == [200] * 5 + [429] * 3

        redis.kill()
        assert tries(*[one] * 6) == [200] * 5 + [429]
        assert Browser(other).sign_in(ann.username).http.get("/account/").status_code == 200
        assert site.api("GET", "/clubs/crown")["name"] == "Crown"

        redis.start()
        with Redis.from_url(site.env["REDIS_URL"]) as server:
            services.eventually(lambda: tries(one) and server.keys("*change_password*"))
    assert "Cannot reach Redis" in site.log
    assert "Traceback" not in site.log, site.log
