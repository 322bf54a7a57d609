import logging
from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from tournaments.competitions.processing import process_pending
from tournaments.models import Club, Result
from tournaments.realtime.after_commit import queue
from tournaments.results import reports

logger = logging.getLogger(__name__)

#: A result that has waited this long has probably lost its task.
OVERDUE = timedelta(seconds=2)


@shared_task(name="results.process")
def process(club_id: int) -> None:
    """Advance the brackets and rate the games, for all of a club's pending results."""
    process_pending(Club.objects.get(pk=club_id))


@shared_task(name="results.let_stand")
def let_stand(report_id: int) -> None:
    reports.let_stand_unanswered(report_id)


@shared_task(name="results.sweep")
def sweep() -> None:
    """Find results whose task was lost, or that another process stored, and reports whose time is up."""
    pending = Result.objects.filter(processed=False).order_by()
    clubs = pending.values_list("club", flat=True).distinct()
    if clubs and (late := pending.filter(entered_at__lt=timezone.now() - OVERDUE).count()):
        logger.info("The sweep queued overdue results again: %s.", late)
    for club_id in clubs:
        queue("results.process", club_id)
    for report in reports.unanswered():
        queue("results.let_stand", report.pk)
