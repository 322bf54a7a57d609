"""Times the backup of a long history, and its restore into SQLite and PostgreSQL.

Run it as `scripts/with-servers .venv/bin/python benchmarks/backups.py`. Without the servers, it measures SQLite alone.

The history is the one that ratings.py imports, at two sizes, to show that memory does not grow with it. Each command is
timed once, start-up included, and its peak memory is given. The floor is the time to zip the SQLite file.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

# benchmarks/engine.py would otherwise shadow the package.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

from benchmarks.ratings import command, write_history
from tests.support.sites import (
    DATABASE_URL,
    Site,
)

FOUND_A_CLUB = "from tournaments.models import Club; Club.objects.create(name='Long', slug='long')"


def measure(folder: Path, results: int) -> dict[str, Any]:
    def timed(site: Any, *arguments: str) -> dict[str, float]:
        seconds, megabytes = command(site, *arguments)
        return {"seconds": round(seconds, 1), "megabytes": round(megabytes)}

    history, backup = folder / "history.csv", folder / "site.zip"
    write_history(history, results)
    with Site(folder, embedded=True) as site:
        command(site, "shell", "--command", FOUND_A_CLUB)
        command(site, "import", "results", str(history), "--club", "long")
        figures: dict[str, Any] = {"results": results, "sqlite_backup": timed(site, "backup", str(backup))}
    with ZipFile(backup) as contents:
        figures["rows"] = sum(table["rows"] for table in json.loads(contents.read("manifest.json"))["tables"])
    figures["file_megabytes"] = round(backup.stat().st_size / 2**20, 1)

    started = time.perf_counter()
    with ZipFile(folder / "floor.zip", "w", ZIP_DEFLATED) as floor:
        floor.write(folder / "data" / "allfours.sqlite3")
    figures["floor_seconds"] = round(time.perf_counter() - started, 1)

    with Site(folder / "sqlite", embedded=True, from_nothing=True) as site:
        figures["sqlite_restore"] = timed(site, "restore", str(backup))
    if DATABASE_URL:
        with Site(folder / "postgresql", from_nothing=True) as site:
            figures["postgresql_restore"] = timed(site, "restore", str(backup))
            figures["postgresql_backup"] = timed(site, "backup", str(backup))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--results", type=int, nargs="+", default=[10_000, 100_000])
    for results in parser.parse_args().results:
        with tempfile.TemporaryDirectory() as folder:
            print(json.dumps(measure(Path(folder), results)), flush=True)


if __name__ == "__main__":
    main()
