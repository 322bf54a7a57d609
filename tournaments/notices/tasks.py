from celery import shared_task

from core.after_commit import queue_task
from tournaments.notices import finders, hall_calls, mail
from tournaments.notices.push import delivery


@shared_task(name="notices.mail")
def send_mail() -> None:
    mail.send_due()


@shared_task(name="notices.push")
def send_pushes() -> None:
    delivery.start_senders()


@shared_task(name="notices.sweep")
def sweep() -> None:
    if mail.due_notices().exists():
        queue_task("notices.mail")
    if delivery.due_messages().exists():
        queue_task("notices.push")
    hall_calls.send_call_notices()
    finders.send_due_notices()
