"""The files in deploy/, as far as they can be tried without systemd or Docker."""

import os
import re
import shutil
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
import yaml
from websockets.exceptions import InvalidStatus

from tests.allfours.backups import sample
from tests.support.browsing import make_a_move, submit, table_socket
from tests.support.databases import ROOT
from tests.support.services import eventually, free_port
from tests.support.sites import PRODUCTION, Site
from tournaments.spreadsheets.reading.limits import MAX_BYTES

DEPLOY = ROOT / "deploy"
needs_caddy = pytest.mark.skipif(not shutil.which("caddy"), reason="needs Caddy")
ON_LOOPBACK_ALONE = """{{
    admin off
    default_bind 127.0.0.1
    auto_https disable_redirects
    local_certs
    skip_install_trust
    ocsp_stapling off
    storage file_system {folder}
"""


def assignments(name):
    return dict(re.findall(r"^(\w+)=(.*)", (DEPLOY / name).read_text(), re.MULTILINE))


def arguments_of(unit):
    return assignments(unit)["ExecStart"].split()[1:]


@contextmanager
def caddy(folder, url, *ports):
    """Run Caddy with the shipped Caddyfile and its own certificate authority. Yield an SSL context that trusts it."""
    folder.mkdir()
    shipped = (DEPLOY / "Caddyfile").read_text()
    (folder / "Caddyfile").write_text(shipped.replace("{\n", ON_LOOPBACK_ALONE.format(folder=folder), 1))
    servers = " ".join(f"127.0.0.1:{port}" for port in ports)
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "ALLFOURS_SITE_URL": url, "ALLFOURS_WEB_SERVERS": servers}
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(["caddy", "run", "--config", "Caddyfile"], cwd=folder, env=env, stderr=log)

    def connect_securely():
        assert process.poll() is None, (folder / "log").read_text()
        with suppress(OSError, httpx.TransportError):
            context = ssl.create_default_context(cafile=folder / "pki/authorities/local/root.crt")
            # TLS 1.3 sends tickets after the handshake, which the socket client would read in one thread while it
            # writes in another.
            context.maximum_version = ssl.TLSVersion.TLSv1_2
            return httpx.get(f"{url}/healthz", verify=context, trust_env=False).status_code == 200 and context

    try:
        yield eventually(connect_securely)
    finally:
        process.kill()
        process.wait()


def test_compose_runs_the_commands_that_the_fault_tests_kill():
    services = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
    ours = {name: service["command"] for name, service in services.items() if "build" in service}
    assert ours.pop("migrate")[0] == "migrate"
    webs = [role for role, command in PRODUCTION.items() if command[0] == "web"]
    assert ours == PRODUCTION | {role: [*PRODUCTION[role], "--host", "0.0.0.0"] for role in webs}
    assert services["proxy"]["environment"]["ALLFOURS_WEB_SERVERS"].split() == [f"{role}:8000" for role in webs]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]


def test_the_docs_list_every_setting_that_is_read_or_deployed():
    def named(*paths):
        return {name for path in paths for name in re.findall(r"(?<!_)ALLFOURS_[A-Z_]+", path.read_text("utf-8"))}

    read = named(*(ROOT / "allfours").glob("*.py"))
    assert named(ROOT / "docs/running.md") == read
    assert named(*DEPLOY.glob("[!.]*")) - read == {"ALLFOURS_WEB_SERVERS"}


@pytest.mark.slow
@needs_caddy
def test_a_small_host_behind_caddy_from_its_first_start_to_its_nightly_backup(tmp_path):
    url = f"https://localhost:{free_port()}"
    settings = assignments("allfours.env") | {"ALLFOURS_SITE_URL": url, "ALLFOURS_DATA_DIR": str(tmp_path / "data")}
    roles = {"serve": arguments_of("allfours.service")}
    with Site(tmp_path, embedded=True, ALLFOURS_PACE="0.02", **settings) as site:
        site.start(roles=roles)
        with (
            caddy(tmp_path / "caddy", url, site.ports["serve"]) as trust,
            httpx.Client(base_url=url, verify=trust, trust_env=False, timeout=60) as http,
        ):
            welcome = re.search(rf"{url}(/welcome/\S+)", site.log)[1]
            assert submit(http, welcome, name="Ann", username="ann", password1="a long phrase").status_code == 302
            http.cookies.clear()
            account = {"login": "ann", "password": "a long phrase"}
            assert http.post("/account/sign-in/", data=account).status_code == 403
            signed_in = submit(http, "/account/sign-in/", **account)
            assert (signed_in.status_code, "strict-transport-security" in signed_in.headers) == (302, True)
            assert {"sessionid", "csrftoken"} <= {cookie.name for cookie in http.cookies.jar if cookie.secure}

            assert submit(http, "/found-a-club/", name="Crown", time_zone="UTC").status_code == 302
            page = http.get("/clubs/crown/members/").text
            assert f"{url}/join/" in page
            style = http.get(re.search(r'href="(/static/[^"]+\.css)"', page)[1])
            assert (style.status_code, style.headers["Content-Encoding"] in ("gzip", "zstd")) == (200, True)

            def upload(content):
                return submit(http, "/clubs/crown/spreadsheets/", {"file": ("members.csv", content)}, kind="members")

            assert "Sample Una" in http.get(upload(b"name\nSample Una\n").headers["Location"]).text
            assert "larger than the limit" in upload(b"x" * (MAX_BYTES + 1)).text

            table = submit(http, "/play/", preset="all-fours", layout="2", seat_1="club").headers["Location"]
            with table_socket(http, table, ssl=trust) as socket:
                make_a_move(socket)
            with pytest.raises(InvalidStatus, match="403"):
                table_socket(http, table, ssl=trust, origin=url.replace("https", "http"))

        command, folder, *options = arguments_of("allfours-backup.service")
        assert site.run(command, f"{tmp_path}{folder}", *options).returncode == 0
    (backup,) = tmp_path.glob(f"{folder[1:]}*")
    assert [row["name"] for row in sample.rows("tournaments_club", backup)] == ["Crown"]
    assert "Traceback" not in site.log


class EchoForwardedHeaders(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"{self.headers['X-Forwarded-Proto']} {self.headers['X-Forwarded-For']}".encode())

    def do_DELETE(self):
        """Hang up without an answer."""

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()


@pytest.mark.slow
@needs_caddy
def test_caddy_passes_over_a_dead_server_and_names_the_true_client(tmp_path):
    url, forged = f"https://localhost:{free_port()}", {"X-Forwarded-For": "192.0.2.1", "X-Forwarded-Proto": "http"}
    version = re.findall(r"\d+", subprocess.check_output(["caddy", "version"], text=True))[:3]
    form = {"games": "2"} if [*map(int, version)] >= [2, 11, 2] else None
    with HTTPServer(("127.0.0.1", 0), EchoForwardedHeaders) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with caddy(tmp_path / "caddy", url, free_port(), server.server_port) as trust:
            answers = [
                httpx.post(url, data=form, headers=forged, verify=trust, trust_env=False, timeout=60) for _ in range(2)
            ]
        server.shutdown()
    assert [answer.text for answer in answers] == ["https 127.0.0.1"] * 2


@pytest.mark.slow
@needs_caddy
def test_caddys_error_log_holds_no_private_link(tmp_path):
    url, log = f"https://localhost:{free_port()}", tmp_path / "caddy/log"
    with HTTPServer(("127.0.0.1", 0), EchoForwardedHeaders) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with caddy(tmp_path / "caddy", url, server.server_port) as trust:
            link = f"{url}/me/12-Se_cret/"
            assert httpx.delete(link, headers={"Referer": link}, verify=trust, trust_env=False).status_code == 502
            eventually(lambda: "http.log.error" in log.read_text())
        server.shutdown()
    assert "Se_cret" not in log.read_text()
