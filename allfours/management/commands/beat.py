import logging
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from allfours.celery import app
from allfours.runtime import server

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Run the scheduler alone, for production. A site needs exactly one."

    def handle(self, *args: Any, **options: Any) -> None:
        server.require_redis("beat")
        logger.info("Queueing the sweep every %s s.", settings.SWEEP_SECONDS)
        app.start(["--quiet", "beat"])
