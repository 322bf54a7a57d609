import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from allfours import server
from allfours.celery import app


class Command(BaseCommand):
    help = "Run a Celery worker alone, for production."

    def add_arguments(self, parser: ArgumentParser) -> None:
        queues = list(settings.TASK_QUEUES)
        parser.add_argument("--queues", nargs="+", choices=queues, default=queues, help="default: all of them")
        parser.add_argument("--concurrency", type=int, default=2, help="tasks at once (default: %(default)s)")

    def handle(self, *args: Any, queues: list[str], concurrency: int, **options: Any) -> None:
        server.require_redis("worker")
        app.worker_main(
            [
                "worker",
                f"--queues={','.join(queues)}",
                f"--concurrency={concurrency}",
                f"--pool={'threads' if sys.platform == 'win32' else 'prefork'}",
                "--without-heartbeat",
                "--without-mingle",
                "--without-gossip",
            ]
        )
