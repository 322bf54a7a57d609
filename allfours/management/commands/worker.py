from argparse import ArgumentParser
from typing import Any

import billiard
from django.conf import settings
from django.core.management import BaseCommand, CommandError

from allfours.celery import app
from allfours.runtime import server


class Command(BaseCommand):
    help = "Run a Celery worker alone, for production."

    def add_arguments(self, parser: ArgumentParser) -> None:
        queues = list(settings.TASK_QUEUES)
        parser.add_argument("--queues", nargs="+", choices=queues, default=queues, help="default: all of them")
        parser.add_argument(
            "--except", nargs="+", choices=queues, default=[], dest="left_out", help="queues that another worker takes"
        )
        parser.add_argument("--concurrency", type=int, default=2, help="tasks at once (default: %(default)s)")

    def handle(self, *args: Any, queues: list[str], left_out: list[str], concurrency: int, **options: Any) -> None:
        server.require_redis("worker")
        queues = [queue for queue in queues if queue not in left_out]
        if not queues:
            raise CommandError("--except leaves this worker no queue.")
        # macOS and Windows use threads. Their child processes are spawned and not forked, so would not have the site
        # loaded.
        pool = "prefork" if billiard.get_start_method() == "fork" else "threads"
        app.worker_main(
            [
                "--quiet",
                "worker",
                f"--queues={','.join(queues)}",
                f"--concurrency={concurrency}",
                f"--pool={pool}",
                "--without-heartbeat",
                "--without-mingle",
                "--without-gossip",
            ]
        )
