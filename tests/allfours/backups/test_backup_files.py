"""What `allfours backup` writes, and which files `allfours restore` refuses."""

import errno
import io
import json
import os
import random
import shutil
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection

from allfours.backups import archive, rows, safety_copies, saving, schema
from tests.allfours.backups import sample
from tests.support.concurrency import run_concurrently
from tournaments.models import Club, Player, User
from tournaments.models.imports import Export


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=output)
    return output.getvalue()


@pytest.fixture
def a_failing_disk(monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(saving, "_write", fail)


def test_a_backup_is_one_moment_with_its_hidden_rows_and_holds_up_no_writer(cast, tmp_path, monkeypatch, settings):
    Player.objects.create(club=cast.club, name="Staged", staged=True)
    cast.browser(cast.owner)
    read, meanwhile = rows.read, []

    def write_then_read(model):
        if model._meta.db_table == "tournaments_player":
            meanwhile.extend(
                run_concurrently(lambda: Club.objects.create(name="Late", slug="late").players.create(name="Late"))
            )
        return read(model)

    monkeypatch.setattr(rows, "read", write_then_read)
    assert run("backup", path := tmp_path / "site") == (
        f"Backed up 2 clubs, 5 accounts, 1 player and 0 results to {path}\n"
    )
    assert meanwhile == [Player.objects.get(name="Late")]
    assert [row["name"] for row in sample.rows("tournaments_player", path)] == ["Staged"]
    tables = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    assert {table["name"] for table in sample.manifest(path)["tables"]} == tables
    assert sample.members(path)["secret-key"].decode() == settings.SECRET_KEY
    assert (path.stat().st_mode & 0o777, list(tmp_path.iterdir())) == (0o600, [path])


def test_binary_rows_are_read_in_batches_of_limited_size(cast, monkeypatch):
    monkeypatch.setattr(rows, "_BATCH_BYTES", 100)
    exports = [Export.objects.create(club=cast.club, content=b"x" * size) for size in (0, 40, 60, 1, 500, 30)]
    batches = [[row[0] for row in batch] for batch in rows.read(Export)]
    assert [len(batch) for batch in batches] == [3, 1, 1, 1]
    assert [pk for batch in batches for pk in batch] == [export.pk for export in exports]


@pytest.mark.slow
def test_a_folder_keeps_its_latest_backups_and_a_strange_key_is_noticed(cast, tmp_path, settings):
    old = [f"allfours-2020-01-0{day}T030000Z.zip" for day in (1, 2, 3)]
    for name in (*old, "notes.zip", ".killed.allfours-draft"):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (0, 0))
    cast.browser(cast.owner)
    settings.SECRET_KEY = "not the one that signed the owner in"
    assert "another secret key" in run("backup", tmp_path, "--keep", 2)
    kept, made, other = sorted(tmp_path.iterdir())
    assert (kept.name, other.name) == (old[2], "notes.zip")
    assert "is whole. It holds 2 clubs" in run("restore", made, "--check")


def test_a_backup_that_fails_leaves_the_earlier_ones(transactional_db, tmp_path, a_failing_disk):
    earlier = shutil.copy(sample.FILE, tmp_path / "allfours-2020-01-01T030000Z.zip")
    for arguments in ([earlier], [tmp_path, "--keep", 1]):
        with pytest.raises(CommandError, match=r"No backup was made.*No space left"):
            run("backup", *arguments)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [sample.FILE.read_bytes()]


def test_a_backup_is_refused_a_senseless_place(transactional_db, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("precious")
    for arguments, reason in (
        ([notes], "is not a backup, so it was left alone"),
        ([tmp_path / "nowhere" / "site.zip"], "No such file or directory.*nowhere'"),
        ([tmp_path / "site.zip", "--keep", 3], "--keep needs"),
        ([tmp_path, "--keep", 0], "--keep needs"),
        (["-"], "standard output"),
    ):
        with pytest.raises(CommandError, match=reason):
            run("backup", *arguments)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def a_workbook(path):
    with ZipFile(path, "w") as contents:
        contents.writestr("xl/workbook.xml", "<workbook/>")


PLAYERS = "tables/tournaments_player.jsonl"
BAD_FILES = {
    "missing": (lambda path: None, "Cannot read"),
    "a folder": (lambda path: path.mkdir(), "Cannot read"),
    "empty": (lambda path: path.touch(), "not an All Fours backup"),
    "a database": (lambda path: path.write_bytes(b"SQLite format 3\0"), "not an All Fours backup"),
    "a workbook": (a_workbook, "not an All Fours backup"),
    "another program's": (lambda path: sample.with_manifest(path, format="other"), "not an All Fours backup"),
    "cut short": (lambda path: path.write_bytes(sample.FILE.read_bytes()[:-100]), "damaged or cut short"),
    "a table gone": (lambda path: sample.altered(path, {PLAYERS: None}), "damaged"),
    "a table edited": (lambda path: sample.altered(path, {PLAYERS: b""}, False), "does not match its checksum"),
    "a later format": (lambda path: sample.with_manifest(path, version=2, release="9.0"), r"newer release.*9\.0"),
    "a later schema": (
        lambda path: sample.with_manifest(path, migrations=["games.0999_later"]),
        "newer release.*games.0999_later",
    ),
}


@pytest.mark.parametrize(("make", "reason"), BAD_FILES.values(), ids=BAD_FILES)
def test_a_bad_file_is_refused_before_the_database_is_opened(tmp_path, make, reason):
    make(path := tmp_path / "file")
    with pytest.raises(CommandError, match=reason):
        run("restore", path, "--replace")


def test_no_flipped_bit_changes_what_is_read(tmp_path):
    def contents(path):
        with archive.open_for_reading(path) as backup:
            return backup.secret_key, [(table, list(backup.batches(table))) for table in backup.manifest.tables]

    chance, whole, path = random.Random(1), sample.FILE.read_bytes(), tmp_path / "file"
    right, refused = contents(sample.FILE), 0
    for _ in range(40):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        path.write_bytes(damaged)
        try:
            assert contents(path) == right
        except CommandError:
            refused += 1
    assert refused > 30


@pytest.mark.slow
def test_a_few_copies_are_kept_and_a_failing_upgrade_pushes_none_out(transactional_db, tmp_path, settings):
    settings.DATA_DIR = tmp_path
    User.objects.create_user("ann")
    (folder := tmp_path / "copies").mkdir()
    earlier = [folder / f"before-upgrade-2020-01-0{day}T030000Z.zip" for day in range(1, 6)]
    for path, migrations in zip(
        earlier, (["a"], ["b"], ["c"], schema.applied_migrations(), schema.applied_migrations()), strict=True
    ):
        sample.altered(
            path, {"manifest.json": json.dumps({"format": archive.FORMAT, "migrations": migrations}).encode()}
        )
    made = safety_copies.copy_before_upgrade()
    assert sorted(folder.iterdir()) == [*earlier[1:3], made]


def test_a_newer_releases_database_is_not_migrated(db):
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('games', '0999_later', '2030-01-01')"
        )
    with pytest.raises(CommandError, match=r"newer release.*games.0999_later"):
        run("migrate")
