from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        user_logged_in.connect(_on_sign_in)


def _on_sign_in(**arguments: Any) -> None:
    # This imports all of live play, which most commands never need.
    from games.daily import guests

    guests.on_sign_in(**arguments)
