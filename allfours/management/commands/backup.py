import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from allfours.backups import reporting, saving, schema
from allfours.runtime import server


class Command(BaseCommand):
    help = "Write the whole site, and its secret key, to one file. The site may be running."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="the file to write, or a folder in which to put a dated one")
        parser.add_argument("--keep", type=int, metavar="N", help="then delete all but the folder's latest N")

    def handle(self, *args: Any, file: str, keep: int | None, **options: Any) -> None:
        if file in ("", "-"):
            raise CommandError("Give a file or a folder. A backup is read back, so it cannot go to standard output.")
        with reporting.as_command_error("No backup was made"):
            path = Path(file).expanduser().resolve()
            dated = file.endswith(("/", os.sep)) or path.is_dir()
            if keep is not None and (keep < 1 or not dated):
                raise CommandError("--keep needs a number from 1 up, and a folder, such as: backups/ --keep 14")
            self.require_a_site()
            path = saving.dated_path(path) if dated else path
            manifest = saving.save(path)
        self.stdout.write(f"Backed up {reporting.describe_contents(manifest)} to {path}")
        with reporting.as_command_error("Older backups were not deleted"):
            for deleted in saving.prune(path, keep) if keep else []:
                self.stdout.write(f"Deleted {deleted.name}")
        if not saving.has_site_secret_key():
            self.stderr.write(
                "The latest sign-in was made under another secret key than the one in this backup, so links may not "
                "survive a restore. Run this with the site's own ALLFOURS_DATA_DIR and ALLFOURS_SECRET_KEY."
            )

    def require_a_site(self) -> None:
        """Refuse a database that holds no site. A nightly job with wrong settings would otherwise back up nothing."""
        name = connection.settings_dict["NAME"]
        if connection.vendor == "postgresql" or Path(name).exists():
            server.check_database()
            if schema.is_a_site():
                return
        raise CommandError(
            f"There is no site in the database {name}. Set ALLFOURS_DATA_DIR (now {settings.DATA_DIR}) "
            "and DATABASE_URL as the site has them."
        )
