from typing import Any

from django.core.management import BaseCommand

from allfours import server
from allfours.celery import app


class Command(BaseCommand):
    help = "Run the scheduler alone, for production. A site needs exactly one."

    def handle(self, *args: Any, **options: Any) -> None:
        server.require_redis("beat")
        app.start(["beat"])
