from celery import shared_task

from tournaments.idempotency import cleanup


@shared_task(name="submissions.sweep")
def sweep() -> None:
    cleanup.delete_expired()
