import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db import connection

from allfours.backups import archive, reporting, restoring
from allfours.runtime import server


class Command(BaseCommand):
    help = "Load a backup into the site's database, which may be SQLite or PostgreSQL. Stop the site first."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file that `allfours backup` wrote")
        parser.add_argument("--replace", action="store_true", help="replace the data that the database already holds")
        parser.add_argument("--check", action="store_true", help="only check the file and say what it holds")

    def handle(self, *args: Any, file: Path, replace: bool, check: bool, **options: Any) -> None:
        with reporting.as_command_error("Nothing was restored"), archive.open_for_reading(file.expanduser()) as backup:
            restoring.require_known(backup.manifest)
            held = f"{reporting.describe_contents(backup.manifest)}, as of {backup.manifest.made_at:%Y-%m-%d %H:%M} UTC"
            if check:
                self.stdout.write(f"{file} is whole. It holds {held}.")
                return
            if connection.vendor == "postgresql":
                server.check_database()
            copy = restoring.restore(backup, replace=replace)
        self.stdout.write(f"Restored {held}, to the database {connection.settings_dict['NAME']}")
        if copy:
            self.stdout.write(f"What it replaced is kept in {copy}")
        if os.environ.get("ALLFOURS_SECRET_KEY", "") not in ("", backup.secret_key):
            self.stderr.write(
                "ALLFOURS_SECRET_KEY is not the backup's key, so its links and sign-ins will not work. "
                f"Unset it, or set it to what is now in {settings.DATA_DIR / 'secret-key'}"
            )
