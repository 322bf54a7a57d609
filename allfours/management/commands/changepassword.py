import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.core.management import CommandError
from django.template.defaultfilters import pluralize

from tournaments.accounts import credentials
from tournaments.models import User


class Command(changepassword.Command):
    help = "Set an account's password, which signs it out everywhere and revokes its API tokens."

    def handle(self, *args: Any, username: str | None, **options: Any) -> str:
        name = username or getpass.getuser()
        user = User.objects.named(name)
        if user is None:
            raise CommandError(f"There is no account named {name!r}.")
        super().handle(*args, username=user.username, **options)
        tokens = credentials.record_password_change(user)
        revoked = f", and revoked {tokens} API token{pluralize(tokens)}" if tokens else ""
        return f"Changed the password of {user.username}{revoked}."
