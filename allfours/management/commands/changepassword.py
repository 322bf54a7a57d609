from typing import Any

from django.contrib.auth.management.commands import changepassword

from tournaments.models import User
from tournaments.realtime.credentials import recheck


class Command(changepassword.Command):
    help = "Set an account's password, which signs it out everywhere."

    def handle(self, *args: Any, **options: Any) -> Any:
        said = super().handle(*args, **options)
        recheck(User.objects.filter(username=options["username"]).first())
        return said
