from celery import shared_task

from games.matchmaking import challenges, seeks
from games.tables import reminders


@shared_task(name="matchmaking.sweep")
def sweep() -> None:
    reminders.notify_open_tables()
    challenges.expire_unanswered()
    seeks.clear_old_seeks()
