from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection

from allfours.backups import locks, schema
from allfours.runtime import server
from tournaments.accounts import hosts


class Command(BaseCommand):
    help = "Run the site and its sockets alone, for production. Start as many as you need."

    def add_arguments(self, parser: ArgumentParser) -> None:
        server.add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        server.require_redis("web")
        server.check_database()
        if schema.has_pending_migrations():
            raise CommandError("The database is not up to date. Run `allfours migrate` first.")
        with server.listen(host, port) as listener, locks.lock_for_server():
            url = server.site_urls(host, listener)[0]
            self.stdout.write(f"All Fours is at {url}")
            if path := hosts.first_host_path():
                self.stdout.write(f"Open this link to become the site's host. It works once.\n  {url}{path}")
            self.stdout.flush()
            connection.close()
            server.run(listener)
