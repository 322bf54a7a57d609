"""Data that the first release stored opens whole, and the API gives the same answers about it.

That release wrote both sample files. The backup has every format finished and under way, a hall with a scorepad in use,
seasons, imports, and live games finished and in mid-hand. Never regenerate the files; add others.
"""

import gzip
import json
import re

import pytest

from tests.allfours.backups import sample
from tests.faults.tournament import sql
from tests.support.databases import ROOT
from tests.support.sites import Site

pytestmark = pytest.mark.slow
BACKUP = sample.FILE.with_name("0.1.0-in-play.zip")
ANSWERS = sample.FILE.with_name("0.1.0-in-play-answers.json.gz")
#: The standings of unfinished knockouts have changed on purpose. The first release placed every surviving entry first,
#: and entries are now placed by the round that they have reached.
MENDED = [f"/api/v1/competitions/{number}/standings" for number in (2, 4, 16)]
POSTGRESQL_STRUCTURE = """
    SELECT table_name, concat_ws(' ', column_name, udt_name, character_maximum_length, is_nullable, column_default,
        collation_name, is_identity, generation_expression)
    FROM information_schema.columns WHERE table_schema = 'public'
    UNION ALL SELECT tablename, indexdef FROM pg_indexes WHERE schemaname = 'public'
    UNION ALL SELECT conrelid::regclass::text, conname || ' ' || pg_get_constraintdef(oid) FROM pg_constraint
    UNION ALL SELECT tgrelid::regclass::text, tgname FROM pg_trigger WHERE NOT tgisinternal
"""


def structure_of(site):
    """Return every column, index, constraint and trigger of a site's database, each with its table's name."""
    if site.split:
        return set(sql(site, POSTGRESQL_STRUCTURE))
    statements = sql(
        site, "SELECT tbl_name, type, sql FROM sqlite_master WHERE sql NOT NULL AND name != 'sqlite_stat1'"
    )
    # The order of a table's columns depends on when each was added, so a table's statement is cut into its parts.
    return {
        (table, part)
        for table, kind, text in statements
        for part in (text.partition("(")[2][:-1].split(", ") if kind == "table" else [text])
    }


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
        with Site(tmp_path / "new") as new:
            # A new database gets its tables in one step, and an upgraded one gets them from the migrations.
            assert structure_of(site) == structure_of(new)
    assert ran.returncode == 0, ran.stderr
    report = json.loads(ran.stdout)
    assert (report["opened"] > 100, report["failed"]) == (True, [])
    faults = list(differences(released, report["answers"], ""))
    assert not faults, "\n".join(faults)
