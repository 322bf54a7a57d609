"""The `serve` and `token` commands, and the errors that commands give, in real processes."""

import re
import socket

import httpx
import pytest

from tests.faults.tournament import sql
from tests.support.services import eventually
from tests.support.sites import FAST, ONE_PROCESS, Site


def test_eight_bots_play_a_knockout_to_a_champion(site):
    slug, route = site.bot_knockout(house_rules={"target": 2})
    champion = site.finished(route)["champion"]
    matches = site.api("GET", f"{route}/matches")["items"]
    assert [sorted(match["games"]) for match in matches] == [[0, 1]] * 7
    assert matches[-1]["winner"] == champion == site.api("GET", f"{route}/standings")["items"][0]["entry"]
    assert sum(row["games"] for row in site.api("GET", f"/clubs/{slug}/ratings")["items"]) == 14


@pytest.mark.slow
@pytest.mark.usefixtures("either_database")
def test_a_restart_in_mid_tournament_loses_nothing(tmp_path):
    with Site(tmp_path, **FAST) as site:
        site.start()
        assert "/welcome/" in site.log
        slug, route = site.bot_knockout(4, size=2, preset="trinidad", house_rules={"target": 2}, best_of=3)
        eventually(lambda: site.api("GET", f"{route}/matches")["items"][0]["state"] != "ready")
        assert site.stop() == ([0, 0, 0] if site.split else [0])
        assert sql(site, "SELECT state FROM tournaments_competition") == [("running",)]
        site.start()
        site.finished(route)
        played = sum(sum(match["games"]) for match in site.api("GET", f"{route}/matches")["items"])
        assert sum(row["games"] for row in site.api("GET", f"/clubs/{slug}/ratings?pool=pairs")["items"]) == 4 * played
    assert site.log.count("/welcome/") == 2
    assert {path.name for path in tmp_path.iterdir()} == {"data", "log"}
    assert "Traceback" not in site.log


@pytest.mark.usefixtures("postgresql")
@pytest.mark.parametrize("with_redis", [True, False])
def test_serve_also_runs_on_postgresql(tmp_path, with_redis):
    with Site(tmp_path, **FAST) as site:
        site.env |= {} if with_redis else {"REDIS_URL": ""}
        site.start(roles=ONE_PROCESS)
        assert site.finished(site.bot_knockout(2, house_rules={"target": 2})[1])["champion"]
        assert site.stop() == [0]
    assert "Traceback" not in site.log


@pytest.fixture
def embedded(tmp_path):
    with Site(tmp_path, embedded=True) as site:
        yield site


@pytest.mark.slow
def test_a_token_is_alone_on_standard_output(tmp_path):
    embedded = Site(tmp_path, embedded=True, from_nothing=True)
    assert re.fullmatch(r"af_[\w-]{43}\n", embedded.run("token", "ann", "--create").stdout)
    for arguments, reason in ((["bo"], "Add --create"), (["b o", "--create"], "valid username")):
        refused = embedded.run("token", *arguments)
        assert (refused.returncode, refused.stdout, reason in refused.stderr) == (1, "", True)


@pytest.mark.slow
def test_the_demo_refuses_a_database_with_a_real_club(embedded):
    embedded.start()
    embedded.api("POST", "/clubs", name="Real", slug="real")
    assert httpx.get(f"{embedded.url}/", headers={"Host": "elsewhere.example"}).status_code == 400
    embedded.stop()
    refused = embedded.run("serve", "--demo", "--port", "0")
    assert (refused.returncode, "holds real clubs" in refused.stderr) == (1, True)


def test_a_busy_port_is_explained(embedded):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        refused = embedded.run("serve", "--port", str(busy.getsockname()[1]))
    assert (refused.returncode, "Try another --port" in refused.stderr) == (1, True)


@pytest.mark.parametrize(
    ("command", "settings", "reason"),
    [
        ("worker", {}, "Set REDIS_URL"),
        ("serve", {"ALLFOURS_SIGNUP": "closed"}, "ALLFOURS_SIGNUP"),
        ("serve", {"ALLFOURS_DAILY_TIME_ZONE": "Trinidad"}, "ALLFOURS_DAILY_TIME_ZONE"),
        ("serve", {"ALLFOURS_MAX_TABLES": "0"}, "ALLFOURS_MAX_TABLES"),
        ("serve", {"ALLFOURS_SITE_URL": "cards.example.org"}, "ALLFOURS_SITE_URL"),
    ],
)
def test_a_bad_setting_is_explained(embedded, command, settings, reason):
    embedded.env |= settings
    refused = embedded.run(command)
    assert (refused.returncode, reason in refused.stderr, "Traceback" in refused.stderr) == (1, True, False)
