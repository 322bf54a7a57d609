import logging
from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from core.retries import RowTask, queue_each
from tournaments.clubs.job_leases import filter_unleased
from tournaments.models import Import
from tournaments.models.imports import Export
from tournaments.spreadsheets.exporting import export_jobs
from tournaments.spreadsheets.importing import runner

logger = logging.getLogger(__name__)

#: An uploaded file holds personal details, so it is deleted if nobody confirms it in this time.
PREVIEW_LIFE = timedelta(days=1)


@shared_task(name="imports.work", base=RowTask)
def work(import_id: int) -> None:
    runner.resume_import(import_id)


@shared_task(name="exports.write", base=RowTask)
def write(export_id: int) -> None:
    export_jobs.write_export(export_id)


@shared_task(name="imports.sweep")
def sweep() -> None:
    """Queue again the imports and exports whose task or worker was lost, and delete old previews and export files."""
    now = timezone.now()
    lost = dict(filter_unleased(Import.objects.filter(state__in=Import.WORKING)).values_list("pk", "worker"))
    for import_id in filter(lost.get, lost):
        logger.info("The sweep queued import %s again: its worker fell silent.", import_id)
    queue_each("imports.work", lost)
    Import.objects.filter(state=Import.State.PREVIEW, heard_at__lt=now - PREVIEW_LIFE).delete()

    if (old := Export.objects.filter(asked_at__lt=now - export_jobs.KEPT_FOR)).exists():
        old.delete()
    unwritten = filter_unleased(Export.objects.filter(state=Export.State.WRITING))
    queue_each("exports.write", unwritten.values_list("pk", flat=True))
