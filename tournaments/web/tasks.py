from celery import shared_task

from tournaments.web import idempotency


@shared_task(name="submissions.sweep")
def sweep() -> None:
    idempotency.delete_expired()
