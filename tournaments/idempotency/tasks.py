from celery import shared_task

from tournaments.idempotency import middleware


@shared_task(name="submissions.sweep")
def sweep() -> None:
    middleware.delete_expired()
