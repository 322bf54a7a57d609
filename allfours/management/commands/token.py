from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.template.defaultfilters import pluralize

from allfours.runtime import server
from core.errors import Refusal
from tournaments.accounts import credentials
from tournaments.models import User


class Command(BaseCommand):
    help = "Print a new API token for an account, or revoke its tokens."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the account's username")
        either = parser.add_mutually_exclusive_group()
        either.add_argument("--create", action="store_true", help="make the account, which may found clubs")
        either.add_argument(
            "--revoke", nargs="?", const=True, metavar="TOKEN", help="revoke this token, or all of the account's"
        )

    def handle(self, *args: Any, name: str, create: bool, revoke: str | bool | None, **options: Any) -> None:
        server.check_database()
        if User._meta.db_table not in connection.introspection.table_names():
            call_command("migrate", interactive=False, verbosity=0)
        user = User.objects.named(name)
        if user is None and not create:
            raise CommandError(f"There is no account named {name!r}.{'' if revoke else ' Add --create to make it.'}")
        try:
            if user and revoke is not None:
                count = credentials.revoke_tokens(user, revoke if isinstance(revoke, str) else None)
                self.stdout.write(f"Revoked {count} token{pluralize(count)} of {user.username}.")
            else:
                self.stdout.write(credentials.issue_token(user or credentials.create_founder(name)))
        except Refusal as refusal:
            raise CommandError(refusal.detail) from refusal
