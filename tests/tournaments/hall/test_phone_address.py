"""Which address goes into a QR code. The adapters are made up, and no address is ever contacted."""

import re

import ifaddr
import pytest

from allfours import environment
from tests.tournaments.hall.scenes import under_way

WIFI, CABLE = ("wlp2s0", "10.0.0.23"), ("enp3s0", "192.168.0.4")
DOCKER, VIRTUALBOX = ("docker0", "172.17.0.1"), ("VirtualBox Host-Only Ethernet Adapter", "192.168.56.1")


@pytest.fixture
def laptop(monkeypatch, settings):
    """Return a function that fakes the machine's adapters, and sets the hosts that `--host listen_on` would allow."""

    def plug_in(*adapters, listen_on="0.0.0.0"):
        found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in (("lo", "127.0.0.1"), *adapters)]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
        if listen_on:
            settings.ALLOWED_HOSTS = ["localhost", "laptop.local", *environment.addresses(listen_on)]

    return plug_in


@pytest.fixture
def sheet(cast, client):
    """Return a function that loads a printed sheet, and returns the address in its codes and how many it has."""
    competition = under_way(cast, cast.players("AB"), 1)
    client.force_login(cast.owner)

    def read(name="links/", host="localhost", **request):
        page = client.get(f"/competitions/{competition.pk}/print/{name}", HTTP_HOST=f"{host}:8000", **request).text
        printed = set(re.findall(r'class="address">(https?://[^/<]+)', page))
        assert ("Phones cannot reach this site" in page) == (not printed)
        return printed.pop() if printed else None, page.count("<title>QR code</title>")

    return read


@pytest.mark.parametrize(
    ("adapters", "best"),
    [
        ([VIRTUALBOX, WIFI], "10.0.0.23"),
        ([CABLE, WIFI], "10.0.0.23"),
        ([("virbr0", "192.168.122.1"), DOCKER, ("en0", "172.20.10.2")], "172.20.10.2"),
        ([("utun3", "10.8.0.2"), ("wlan0", "169.254.3.9"), CABLE], "192.168.0.4"),
    ],
)
def test_the_halls_network_is_preferred_to_a_virtual_or_unplugged_one(laptop, sheet, adapters, best):
    laptop(*adapters)
    assert (sheet(), environment.addresses("0.0.0.0")[0]) == ((f"http://{best}:8000", 2), best)


def test_no_code_is_printed_that_a_phone_could_not_open(laptop, sheet, settings):
    laptop(WIFI, listen_on="127.0.0.1")
    assert (sheet(), sheet("slips/")) == ((None, 0), (None, 0))
    laptop(DOCKER)
    assert sheet() == (None, 0)
    laptop(("eth0", "172.17.0.2"))
    assert sheet(REMOTE_ADDR="172.17.0.1") == (None, 0)
    laptop(WIFI)
    laptop(("wlp2s0", "192.168.7.7"), listen_on=None)
    assert sheet() == (None, 0)
    settings.SITE_URL = "http://localhost:8000"
    assert sheet() == (None, 0)
    settings.SITE_URL = "https://cards.example.org"
    assert sheet() == ("https://cards.example.org", 2)


def test_the_organiser_can_pick_another_of_the_machines_addresses_and_it_is_remembered(laptop, sheet, client):
    laptop(CABLE, WIFI)
    assert sheet(host="laptop.local")[0] == "http://10.0.0.23:8000"
    assert sheet(host="192.168.0.4")[0] == "http://192.168.0.4:8000"
    sent = [{"host": host, "next": "//cards.example.org/"} for host in ("192.168.0.4", "cards.example.org")]
    chosen, refused = (client.post("/phone-address/", each, HTTP_HOST="localhost:8000") for each in sent)
    assert (chosen.url, refused.status_code) == ("/", 422)
    assert sheet() == ("http://192.168.0.4:8000", 2)
    assert sheet("slips/") == ("http://192.168.0.4:8000", 1)


def test_a_link_that_is_shared_from_the_laptop_has_the_address_that_phones_can_reach(laptop, cast):
    laptop(DOCKER, WIFI)
    page = cast.browser(cast.owner).get("/clubs/red-lion/members/", HTTP_HOST="localhost:8000")
    assert 'value="http://10.0.0.23:8000/' in page.text
