import logging
from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from core.retries import RowTask, filter_due, queue_each
from tournaments.competitions.progress.processing import process_pending
from tournaments.models import Club, Result
from tournaments.models.results import PROCESSING_JOB
from tournaments.results import reports

logger = logging.getLogger(__name__)

#: If a result is still unprocessed after this long, the task that was queued for it has probably been lost.
_OVERDUE = timedelta(seconds=2)


@shared_task(name="results.process", base=RowTask)
def process(club_id: int) -> None:
    """Advance the brackets and rate the games, for all of a club's pending results."""
    process_pending(Club.objects.get(pk=club_id))


@shared_task(name="results.let_stand", base=RowTask)
def accept_report(report_id: int) -> None:
    reports.accept_overdue_report(report_id)


@shared_task(name="results.sweep")
def sweep() -> None:
    """Queue the processing of any unprocessed results, and the acceptance of overdue reports."""
    rows = Result.objects.filter(processed=False).order_by().values_list("pk", "club", "entered_at")
    pending = {pk: (club_id, entered_at) for pk, club_id, entered_at in rows}
    due = [pending[pk] for pk in filter_due(PROCESSING_JOB, pending)]
    if late := sum(entered_at < timezone.now() - _OVERDUE for _, entered_at in due):
        logger.info("The sweep queued overdue results again: %s.", late)
    queue_each("results.process", {club_id for club_id, _ in due})
    queue_each("results.let_stand", reports.find_overdue_reports())
