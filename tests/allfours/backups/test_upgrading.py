"""Data that the first release stored opens whole, and the API gives the same answers about it.

That release wrote both sample files. The backup has every format finished and under way, a hall with a scorepad in use,
seasons, imports, and live games finished and in mid-hand. Never regenerate the files; add others.
"""

import gzip
import json
import re

import pytest

from tests.allfours.backups import sample
from tests.support.databases import ROOT
from tests.support.sites import Site

pytestmark = pytest.mark.slow
BACKUP = sample.FILE.with_name("0.1.0-in-play.zip")
ANSWERS = sample.FILE.with_name("0.1.0-in-play-answers.json.gz")
#: The standings of unfinished knockouts have changed on purpose. The first release placed every surviving entry first,
#: and entries are now placed by the round that they have reached.
MENDED = [f"/api/v1/competitions/{number}/standings" for number in (2, 4, 16)]


def differences(then, now, place):
    """Yield the differences between two JSON answers, ignoring new fields and the order of players and rows."""
    if re.search(r"\.sides\[\d]$", place):
        then, now = sorted(then), sorted(now)
    if isinstance(then, dict) and isinstance(now, dict):
        for name, value in then.items():
            yield from differences(value, now.get(name, "missing"), f"{place}.{name}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        if all(isinstance(item, dict) and "id" in item for item in then):
            then, now = (sorted(items, key=lambda item: item["id"]) for items in (then, now))
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{place}[{index}]")
    elif then != now:
        yield f"{place}: {then} became {now}"


@pytest.mark.usefixtures("either_database")
def test_a_site_in_mid_play_opens_whole(tmp_path):
    released = json.loads(gzip.decompress(ANSWERS.read_bytes()))
    released = {path: answer for path, answer in released.items() if path not in MENDED}
    with Site(tmp_path, from_nothing=True, PYTHONPATH=str(ROOT)) as site:
        assert site.run("restore", BACKUP).stderr == ""
        command = "from tests.allfours.backups.read_everything import main; main()"
        ran = site.run("shell", "--no-imports", "--verbosity=0", "--command", command, input="\n".join(released))
    assert ran.returncode == 0, ran.stderr
    report = json.loads(ran.stdout)
    assert (report["opened"] > 100, report["failed"]) == (True, [])
    faults = list(differences(released, report["answers"], ""))
    assert not faults, "\n".join(faults)
