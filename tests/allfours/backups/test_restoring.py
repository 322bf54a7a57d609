"""The backup, restore and migrate commands on real sites. A restore takes seconds, so each test checks many things."""

import json
import re
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest

from allfours.backups.loading import IDS_LEFT_UNUSED
from tests.allfours.backups import sample
from tests.support import databases
from tests.support.browsing import submit
from tests.support.services import eventually
from tests.support.sites import ONE_PROCESS, Site

pytestmark = pytest.mark.slow
needs_postgresql = pytest.mark.usefixtures("postgresql")

# This script reads through the ORM, so it shares no code with the backups that it checks.
PRINT_EVERY_ROW = """
import json
from django.apps import apps
print(json.dumps({
    model._meta.db_table: sorted(model._base_manager.values_list(), key=lambda row: row[0])
    for model in apps.get_models(include_auto_created=True)
}, default=lambda value: bytes(value).hex() if isinstance(value, bytes | memoryview) else repr(value)))
"""


def run_ok(site, *arguments):
    """Run a command that must succeed, and return its output."""
    ran = site.run(*arguments)
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout


def run_refused(site, *arguments):
    """Run a command that must fail cleanly, and return its error message."""
    ran = site.run(*arguments)
    assert (ran.returncode, "Traceback" in ran.stderr) == (1, False), ran.stderr
    return ran.stderr


def every_row(site):
    return json.loads(run_ok(site, "shell", "--no-imports", "--verbosity=0", "--command", PRINT_EVERY_ROW))


def data_of(site):
    return Path(site.env["ALLFOURS_DATA_DIR"])


def key_of(site):
    return (data_of(site) / "secret-key").read_text()


def on_sqlite(site, statement):
    with closing(sqlite3.connect(data_of(site) / "allfours.sqlite3", isolation_level=None)) as database:
        return database.execute(statement).fetchall()


def count_rows(site):
    tables = on_sqlite(site, "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    return {table: on_sqlite(site, f"SELECT count(*) FROM {table}") for (table,) in tables}


@contextmanager
def new_site(folder, **options):
    folder.mkdir()
    with Site(folder, ALLFOURS_PACE="0.02", **options) as site:
        yield site
    assert "Traceback" not in site.log, site.log


def check_sample_and_add_player(site, cookies):
    """Check that a running site serves the sample backup's data. Then add a player, and return the player's id."""
    with httpx.Client(base_url=site.url, cookies=cookies, timeout=60) as http:
        assert http.get("/clubs/red-lion/spreadsheets/").status_code == 200
        assert http.get(sample.GAME_RECORD).status_code == 200
    with httpx.Client(base_url=site.url, timeout=60) as http:
        assert sample.PLAYER in http.get(sample.PRIVATE_LINK).text
        assert "BEGIN:VCALENDAR" in http.get(sample.CALENDAR).text
        http.headers["Authorization"] = f"Bearer {sample.OWNERS_TOKEN}"
        assert http.get("/api/v1/clubs/sample/ratings").json()["items"][0].items() >= sample.TOP_RATING.items()
        player = http.get("/api/v1/clubs/sample/ratings").json()["items"][0]["player"]
        changes = http.get(f"/api/v1/players/{player}/rating-changes").json()["items"]
        rows = sample.rows("tournaments_ratingchange")
        stored = [row for row in rows if (row["player_id"], row["pool"]) == (player, "singles")]
        assert [(each["result"], each["before"], each["after"], each["expected"]) for each in changes] == [
            (row["result_id"], row["before"], row["after"], row["expected"]) for row in stored
        ]
        return http.post("/api/v1/clubs/red-lion/players", json={"name": "New"}).json()["id"]


@needs_postgresql
def test_the_first_releases_backup_goes_to_sqlite_to_postgresql_and_back(tmp_path):
    with (
        new_site(tmp_path / "small", embedded=True, from_nothing=True) as small,
        new_site(tmp_path / "large", from_nothing=True) as large,
        new_site(tmp_path / "back", embedded=True) as back,
    ):
        assert "There is no site" in run_refused(small, "backup", tmp_path / "nothing.zip")
        assert sample.CONTENTS in run_ok(small, "restore", sample.FILE)
        small.start()
        with httpx.Client(base_url=small.url, timeout=60) as http:
            assert submit(http, "/account/sign-in/", **sample.OWNER).status_code == 302
        assert check_sample_and_add_player(small, http.cookies) == sample.LAST_PLAYER_ID + IDS_LEFT_UNUSED + 1
        assert "Stop the site" in run_refused(small, "restore", sample.FILE, "--replace")
        small.stop()

        on_sqlite(small, "UPDATE tournaments_player SET staged = 1 WHERE name = 'New'")
        first = every_row(small)
        for source, target in ((small, large), (large, back)):
            run_ok(source, "backup", file := tmp_path / "site.zip")
            run_ok(target, "restore", file)
            assert (every_row(target), key_of(target)) == (first, key_of(small))
        assert on_sqlite(back, "PRAGMA integrity_check") == [("ok",)]
        assert {path.stat().st_mode & 0o777 for path in data_of(back).iterdir()} == {0o600}

        large.start(roles=ONE_PROCESS)
        assert check_sample_and_add_player(large, http.cookies) == sample.LAST_PLAYER_ID + 2 * (IDS_LEFT_UNUSED + 1)
        assert "Stop the site" in run_refused(large, "restore", file, "--replace")


def test_a_match_backed_up_in_mid_play_goes_on_after_its_database_is_ruined(tmp_path):
    with new_site(tmp_path / "site", embedded=True) as site:
        site.start()
        slug, route = site.bot_knockout(2, best_of=99, house_rules={"target": 2})
        eventually(lambda: on_sqlite(site, "SELECT 1 FROM games_move"))
        run_ok(site, "backup", file := tmp_path / "site.zip")
        site.kill("serve")
        assert [row["state"] for row in sample.rows("tournaments_competition", file)] == ["running"]

        (data_of(site) / "allfours.sqlite3").write_bytes(ruin := b"ruined" * 1000)
        (data_of(site) / "allfours.sqlite3-wal").unlink(missing_ok=True)
        assert "cannot be read" in run_refused(site, "restore", file)
        ran = site.run("restore", file, "--replace")
        assert (ran.returncode, "revocations are not carried over" in ran.stderr) == (0, True)
        kept = Path(ran.stdout.split(" kept in ")[1].strip())
        assert (kept / "allfours.sqlite3").read_bytes() == ruin

        def games_rated():
            return site.api("GET", f"/clubs/{slug}/ratings")["items"]

        site.start()
        saved = len(sample.rows("tournaments_result", file))
        eventually(lambda: any(row["games"] > saved + 1 for row in games_rated()), 120)
        assert site.api("GET", route)["state"] == "running"


def test_a_failed_restore_leaves_sqlite_as_it_was(tmp_path):
    with new_site(tmp_path / "site", embedded=True) as site:
        site.token("ann")
        before = on_sqlite(site, "SELECT * FROM tournaments_user"), key_of(site)
        assert "Add --replace" in run_refused(site, "restore", sample.FILE)
        file = sample.with_a_bad_permission(tmp_path / "bad.zip", content_type_id=999)
        assert re.search("Nothing was restored.*invalid foreign key", run_refused(site, "restore", file, "--replace"))
        assert (on_sqlite(site, "SELECT * FROM tournaments_user"), key_of(site)) == before
        assert not list(data_of(site).glob(".*"))
        (copy,) = data_of(site).glob("copies/before-restore-*.zip")
        assert [row["username"] for row in sample.rows("tournaments_user", copy)] == ["ann"]


@needs_postgresql
def test_postgresql_survives_a_failed_restore_and_can_go_back_from_a_newer_release(tmp_path):
    with new_site(tmp_path / "site") as site:

        def sql(statement):
            return databases.run_sql(site.env["DATABASE_URL"], statement)

        site.token("ann")
        key = key_of(site)
        run_ok(site, "backup", before := tmp_path / "before.zip")
        sql("INSERT INTO django_migrations (app, name, applied) VALUES ('games', '0999_later', now())")
        sql("CREATE TABLE games_later (id int PRIMARY KEY, who bigint REFERENCES tournaments_user, shape polygon)")
        sql("INSERT INTO games_later VALUES (7, 1); CREATE TABLE notes (line text)")
        assert "cannot copy it" in run_refused(site, "restore", sample.FILE, "--replace")
        assert "newer release" in run_refused(site, "migrate")
        sql("ALTER TABLE games_later DROP COLUMN shape")
        file = sample.with_a_bad_permission(tmp_path / "bad.zip", id=999, name="long" * 99)
        assert "row 999 of auth_permission" in run_refused(site, "restore", file, "--replace")
        assert (sql("SELECT username FROM tournaments_user"), key_of(site)) == ([("ann",)], key)

        constraints = (
            "SELECT count(*) FROM pg_constraint WHERE contype = 'f' AND conrelid::regclass::text != 'games_later'"
        )
        expected = sql(constraints)
        site.env["ALLFOURS_SECRET_KEY"] = "another"
        ran = site.run("restore", sample.FILE, "--replace")
        assert (ran.returncode, sample.CONTENTS in ran.stdout, "is not the backup's key" in ran.stderr) == (
            0,
            True,
            True,
        )
        assert sql("SELECT tablename FROM pg_tables WHERE tablename IN ('games_later', 'notes')") == [("notes",)]
        assert sql(constraints) == expected

        copy = Path(ran.stdout.split(" kept in ")[1].strip())
        assert sample.rows("games_later", copy) == [{"id": 7, "who": 1}]
        assert "games.0999_later" in sample.manifest(copy)["migrations"]
        assert sample.rows("tournaments_user", copy) == sample.rows("tournaments_user", before)
        tables = [{table["name"]: table for table in sample.manifest(file)["tables"]} for file in (before, copy)]
        assert tables[1].items() >= tables[0].items()


def test_another_programs_database_is_never_replaced(tmp_path):
    with new_site(tmp_path / "site", embedded=True, from_nothing=True) as site:
        data_of(site).mkdir()
        on_sqlite(site, "CREATE TABLE invoices (amount)")
        assert "another program's" in run_refused(site, "restore", sample.FILE, "--replace")


def install_a_later_release(site):
    """Give the site one more migration, in an app of its own, and return the migration's name."""
    (migrations := site.folder / "later" / "migrations").mkdir(parents=True)
    (migrations / "__init__.py").touch()
    (migrations / "0001_initial.py").write_text("from django.db.migrations import Migration")
    (site.folder / "later" / "settings.py").write_text("from allfours.settings import *; INSTALLED_APPS += ['later']")
    site.env |= {"PYTHONPATH": str(site.folder), "DJANGO_SETTINGS_MODULE": "later.settings"}
    return "later.0001_initial"


@pytest.mark.parametrize("command", ["serve", "migrate"])
def test_the_database_is_copied_before_it_is_migrated(tmp_path, command):
    with new_site(tmp_path / "site", embedded=True) as site:
        site.token("ann")
        Path(re.search(r"kept in (.*)", run_ok(site, "migrate", "sessions", "0001", "--skip-checks"))[1]).unlink()
        last = install_a_later_release(site)
        output = run_ok(site, "migrate") if command == "migrate" else site.start() or site.log
        (copy,) = data_of(site).glob("copies/*")
        assert str(copy) in output
        assert [row["username"] for row in sample.rows("tournaments_user", copy)] == ["ann"]
        assert last not in sample.manifest(copy)["migrations"]
        assert (last,) in on_sqlite(site, "SELECT app || '.' || name FROM django_migrations")


def test_an_upgrade_never_gives_out_a_deleted_players_id_again_and_adds_no_rows(tmp_path):
    last_id = "SELECT seq FROM sqlite_sequence WHERE name = 'tournaments_player'"
    with new_site(tmp_path / "site", embedded=True, from_nothing=True) as site:
        run_ok(site, "migrate", "tournaments", "0002", "--skip-checks")
        on_sqlite(site, "DELETE FROM sqlite_sequence WHERE name = 'tournaments_player'")
        on_sqlite(site, "INSERT INTO sqlite_sequence VALUES ('tournaments_player', 7)")
        run_ok(site, "migrate", "--skip-checks")
        assert on_sqlite(site, last_id) == [(7,)]
        # A new database skips the migrations, so it would lack any row that one of them creates.
        with new_site(tmp_path / "new", embedded=True) as new:
            assert count_rows(site) == count_rows(new)
