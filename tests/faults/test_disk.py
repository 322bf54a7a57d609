"""A site whose disk fills up. The disk is a small tmpfs that only the site's own processes can see."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from tests.faults.tournament import failing_checks, poll_slowly
from tests.support.sites import Site
from tournaments.uptime.outages import HEARTBEAT_SECONDS

pytestmark = pytest.mark.slow


@contextmanager
def small_disk(folder):
    """Mount a small disk at `folder` in a new namespace. Yield its path from outside, and a launcher that enters it."""
    if not shutil.which("unshare"):
        pytest.skip("needs Linux's unshare")
    folder.mkdir()
    script = 'mount -t tmpfs -o size=40m none "$0" && echo mounted && exec cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("needs permission to mount a file system in a namespace")
        enter = ["nsenter", "--user", "--mount", "--preserve-credentials", f"--target={holder.pid}"]
        yield Path(f"/proc/{holder.pid}/root{folder}"), enter


def test_a_full_disk_is_named_everywhere_and_the_site_recovers(tmp_path):
    sheet = tmp_path / "members.csv"
    sheet.write_text("name\n" + "".join(f"Sample {number}\n" for number in range(50)))
    with small_disk(tmp_path / "data") as (disk, enter), Site(tmp_path, embedded=True) as site:
        shutil.copy(tmp_path / "data/allfours.sqlite3", disk)
        site.launcher = enter
        site.start()
        site.api("POST", "/clubs", name="Crown", slug="crown")
        poll_slowly(lambda: not failing_checks(site))

        filler = os.open(disk / "filler", os.O_WRONLY | os.O_CREAT)
        with suppress(OSError):
            while True:
                os.write(filler, bytes(4096))
        os.close(filler)
        assert httpx.get(f"{site.url}/readyz", timeout=60).json()["checks"]["disk"] == "full"
        answer = site.client.post("/clubs/crown/players", json={"name": "Sample Ann"})
        assert (answer.status_code, "disk is full" in answer.text, "again" in answer.text) == (503, True, False)
        ran = site.run("import", "members", sheet, "--club", "crown")
        assert (ran.returncode, "disk is full" in ran.stderr, "Traceback" in ran.stderr) == (1, True, False), ran.stderr
        time.sleep(2 * HEARTBEAT_SECONDS)
        assert (site.log.count("The disk is full"), "Play was interrupted" in site.log) == (1, False), site.log

        (disk / "filler").unlink()
        poll_slowly(lambda: not failing_checks(site))
        site.api("POST", "/clubs/crown/players", name="Sample Ann")
        assert site.api("GET", "/clubs/crown/players")["count"] == 1
    assert "Traceback" not in site.log, site.log
