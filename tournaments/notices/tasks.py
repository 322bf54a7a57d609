from celery import shared_task

from core.after_commit import queue_task
from tournaments.notices import finders, mail


@shared_task(name="notices.mail")
def send_mail() -> None:
    mail.send_due()


@shared_task(name="notices.sweep")
def sweep() -> None:
    if mail.due_notices().exists():
        queue_task("notices.mail")
    finders.send_due_notices()
