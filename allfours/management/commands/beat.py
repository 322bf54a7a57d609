import logging
import os
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from allfours.celery import app
from allfours.runtime import server

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Run the scheduler alone, for production. A site needs exactly one."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        server.require_redis("beat")
        logger.info("Queueing the sweep every %s s.", settings.SWEEP_SECONDS)
        # The checks would load every route, which doubles the memory and the start-up of a process that needs none.
        os.environ["CELERY_SKIP_CHECKS"] = "1"
        app.start(["--quiet", "beat"])
