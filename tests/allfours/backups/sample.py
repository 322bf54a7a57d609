"""A backup that the first release wrote, and facts about its contents. Never regenerate the file; add another."""

import hashlib
import json
from pathlib import Path
from zipfile import ZipFile

FILE = Path(__file__).parent / "samples" / "0.1.0.zip"
CONTENTS = "3 clubs, 7 accounts, 23 players and 215 results"
OWNER = {"login": "owner", "password": "a sample phrase"}
OWNERS_TOKEN = "af_GlgRZprfQpwhcaYAbtei7HraPeekRpfCqwGS_CmWjbc"
PLAYER = "Zoë O’Sample 李"
PRIVATE_LINK = "/me/3-0.UTFBbByJlroq1NuMPfkh8QKr5rlcpUqAZIzqRXBsoLU/"
CALENDAR = "/calendars/player-3-0.jU5UunS4EV0giQbOotZIfJEs7JlzdM7pnmLB8Q88leg.ics"
GAME_RECORD = "/tables/jg3matynsnqa/games/1.json"
TOP_RATING = {"name": "Cecil Baptiste", "rating": 1592.154695950401, "games": 47}
LAST_PLAYER_ID = 24


def members(path=FILE):
    with ZipFile(path) as contents:
        return {name: contents.read(name) for name in contents.namelist()}


def manifest(path=FILE):
    return json.loads(members(path)["manifest.json"])


def rows(table, path=FILE):
    (columns,) = (listed["columns"] for listed in manifest(path)["tables"] if listed["name"] == table)
    lines = members(path)[f"tables/{table}.jsonl"].splitlines()
    return [dict(zip(columns, json.loads(line), strict=True)) for line in lines]


def altered(path, changes, fresh_checksums=True):
    """Write a copy of the sample backup. `changes` maps a member's name to new content, or to None to omit it."""
    files = {name: content for name, content in (members() | changes).items() if content is not None}
    if fresh_checksums:
        files["SHA256SUMS"] = "".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in files.items())
    with ZipFile(path, "w") as contents:
        for name, content in files.items():
            contents.writestr(name, content)
    return path


def with_manifest(path, **changes):
    return altered(path, {"manifest.json": json.dumps(manifest() | changes).encode()})


def with_a_bad_permission(path, **changes):
    """Write a backup whose last `auth_permission` row has `changes`. For speed, it has only Django's tables."""
    cut = manifest()
    cut["migrations"] = [name for name in cut["migrations"] if name.startswith(("auth.", "contenttypes."))]
    cut["tables"] = [table for table in cut["tables"] if table["name"].startswith(("auth_", "django_content"))]
    *others, last = rows("auth_permission")
    lines = "".join(f"{json.dumps(list(row.values()))}\n" for row in (*others, last | changes))
    return altered(path, {"manifest.json": json.dumps(cut).encode(), "tables/auth_permission.jsonl": lines.encode()})
