from django.apps import AppConfig
from django.db.backends.signals import connection_created

from allfours.runtime import sqlite_checkpoints


class AllFoursConfig(AppConfig):
    name = "allfours"

    def ready(self) -> None:
        connection_created.connect(sqlite_checkpoints.take_over_checkpoints)
