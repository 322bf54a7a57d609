import io
import os
import sys
from argparse import ArgumentParser
from typing import Any
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection

from allfours.backups import locks
from allfours.runtime import embedded, server
from games.demo import add_sample_games
from tournaments.accounts import hosts
from tournaments.clubs import network
from tournaments.demo import sample_club
from tournaments.models import Club


class Command(BaseCommand):
    help = "Migrate, then run the site, its sockets, the workers and the scheduler in one process."

    def add_arguments(self, parser: ArgumentParser) -> None:
        server.add_address_arguments(parser)
        parser.add_argument("--demo", action="store_true", help="add a sample club first")

    def handle(self, *args: Any, host: str, port: int, demo: bool, **options: Any) -> None:
        with server.listen(host, port) as listener, locks.lock_for_server():
            server.check_database()
            call_command("migrate", interactive=False, verbosity=0)
            url, *others = server.site_urls(host, listener)
            welcome = self.add_demo(url) if demo else self.first_start(url)
            connection.close()
            with embedded.run_workers_and_beat():
                lines = [f"All Fours is at {url}", *(f"  and at {other}" for other in others)]
                lines += [self.qr_code(url)] * network.can_phones_open(urlsplit(url).hostname or "")
                lines += [f"Its data folder is {settings.DATA_DIR}", *welcome, "Press Ctrl+C to stop."]
                self.stdout.write("\n".join(lines))
                self.stdout.flush()
                server.run(listener)

    def qr_code(self, url: str) -> str:
        """Return a QR code drawn in block characters, or in background colours if the terminal lacks Unicode."""
        drawn, encoding = io.StringIO(), sys.stdout.encoding or ""
        segno.make(url, micro=False).terminal(drawn, border=2, compact=encoding.lower().startswith("utf"))
        return f"Scan this on a phone that is on the same network:\n{drawn.getvalue()}"

    def first_start(self, url: str) -> list[str]:
        path = hosts.first_host_path()
        return ["", "Open this link to become the site's host. It works once.", f"  {url}{path}", ""] if path else []

    def add_demo(self, url: str) -> list[str]:
        # Refuse to add the sample club beside real clubs, but only if the operator chose the database. Otherwise this
        # is the demo's own data folder, where any other club is only an experiment.
        named = os.environ.get("ALLFOURS_DATA_DIR") or os.environ.get("DATABASE_URL")
        if named and Club.objects.filter(is_sample=False).exists():
            raise CommandError(
                "This database holds real clubs, so --demo will not add a sample one to it. "
                "Leave out --demo, or unset ALLFOURS_DATA_DIR and DATABASE_URL."
            )
        club = sample_club.get_or_create_club()
        add_sample_games(club)
        accounts = [
            f"  {account.role:10} username {account.username:12} password {account.password}"
            for account in sample_club.sample_accounts()
        ]
        return ["", f"The sample club is at {url}{club.get_absolute_url()}", "Sign in as:", *accounts, ""]
