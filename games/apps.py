from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        # Models cannot be imported until the apps have loaded.
        from games.daily import guests

        user_logged_in.connect(guests.on_sign_in)
