import logging
from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from tournaments.clubs.jobs import unheld
from tournaments.models import Import
from tournaments.realtime.after_commit import queue
from tournaments.spreadsheets import running

logger = logging.getLogger(__name__)

#: A file holds people's details, so one that nobody confirms is not kept.
PREVIEW_LIFE = timedelta(days=1)


@shared_task(name="imports.work")
def work(import_id: int) -> None:
    running.work(import_id)


@shared_task(name="imports.sweep")
def sweep() -> None:
    """Find imports whose task was lost or whose worker died, and drop old previews."""
    for import_id, worker in unheld(Import.objects.filter(state__in=Import.WORKING)).values_list("pk", "worker"):
        if worker:
            logger.info("The sweep queued import %s again: its worker fell silent.", import_id)
        queue("imports.work", import_id)
    Import.objects.filter(state=Import.State.PREVIEW, heard_at__lt=timezone.now() - PREVIEW_LIFE).delete()
