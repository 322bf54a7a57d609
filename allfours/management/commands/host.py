from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from allfours.runtime import server
from core.errors import Refusal
from tournaments.accounts import hosts
from tournaments.models import User


class Command(BaseCommand):
    help = "Make an account one of the site's hosts, or end that."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="the account's username")
        parser.add_argument("--remove", action="store_true", help="make it an ordinary account again")

    def handle(self, *args: Any, name: str, remove: bool, **options: Any) -> str:
        server.check_database()
        if (user := User.objects.named(name)) is None:
            raise CommandError(f"There is no account named {name!r}.")
        try:
            (hosts.dismiss if remove else hosts.appoint)(None, user)
        except Refusal as refusal:
            raise CommandError(refusal.detail) from refusal
        return f"{user.username} is {'not ' if remove else ''}a host."
