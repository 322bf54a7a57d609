"""A site as a hall's laptop serves it: over plain HTTP, at an address that a browser does not count as secure."""

import re
import uuid
from types import SimpleNamespace

import httpx
import pytest

from tests.journeys.conftest import HALL_HOST
from tests.support.services import free_port
from tests.support.sites import FAST, Site


class Hall:
    """Olive's private club, with short ways to set a scene through the API."""

    def __init__(self, site, olive):
        self.site, self.olive, self.slug = site, olive, f"hall-{uuid.uuid4().hex[:8]}"
        self.api("POST", "/clubs", name="Parish Hall", slug=self.slug, is_public=False)

    def api(self, method, path, **body):
        return self.site.api(method, path, **body)

    def player(self, name):
        return self.api("POST", f"/clubs/{self.slug}/players", name=name)["id"]

    def match(self, **plan):
        """Start a knockout between Ann Lee and Bo King, and return its one match with the players' ids."""
        plan = {"name": "Cup", "format": "knockout", "preset": "all-fours"} | plan
        event = self.api("POST", f"/clubs/{self.slug}/competitions", **plan)["id"]
        players = [self.player(name) for name in ("Ann Lee", "Bo King")]
        for seed, player in enumerate(players, 1):
            self.api("POST", f"/competitions/{event}/entries", players=[player], seed=seed)
        self.api("POST", f"/competitions/{event}/start")
        (match,) = self.api("GET", f"/competitions/{event}/matches")["items"]
        return SimpleNamespace(id=match["id"], event=event, ann=players[0], bo=players[1])

    def link_of(self, player):
        return re.search(r"/me/[^/]+/", self.olive.get(f"/players/{player}/link/").text)[0]

    def replace_link(self, player):
        self.submit(f"/players/{player}/link/")

    def submit(self, path, **fields):
        """Submit a page's form as Olive, without a browser."""
        assert self.olive.post(path, data=_hidden_fields(self.olive.get(path).text) | fields).status_code == 302

    def sign_in(self, person):
        """Give a browser Olive's session, without loading a page. Signing out of it would end it for every test."""
        cookies = [{"name": name, "value": value} for name, value in self.olive.cookies.items()]
        person.page.context.add_cookies([cookie | {"domain": HALL_HOST, "path": "/"} for cookie in cookies])
        return person


def _hidden_fields(page):
    return dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page))


@pytest.fixture(scope="package")
def laptop(tmp_path_factory):
    port = free_port()
    url = f"http://{HALL_HOST}:{port}"
    with Site(tmp_path_factory.mktemp("laptop"), embedded=True, ALLFOURS_SITE_URL=url, **FAST) as site:
        site.ports["serve"] = port
        site.start()
        yield site
    assert "Traceback" not in site.log, site.log


@pytest.fixture
def site(laptop):
    """Return the laptop's site at the address that browsers use."""
    return SimpleNamespace(url=laptop.env["ALLFOURS_SITE_URL"])


@pytest.fixture(scope="package")
def olive(laptop):
    """Return an HTTP client that is signed in as the organiser. The site's API token is hers too."""
    with httpx.Client(base_url=laptop.url, timeout=60) as client:
        account = {"name": "Olive Organiser", "username": "operator", "password1": "a long phrase"}
        form = _hidden_fields(client.get("/account/sign-up/").text) | account
        assert client.post("/account/sign-up/", data=form).status_code == 302
        yield client


@pytest.fixture
def hall(laptop, olive):
    return Hall(laptop, olive)
