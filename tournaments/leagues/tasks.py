from celery import shared_task

from tournaments.leagues import deadlines
from tournaments.realtime.failures import RowTask, queue_each


@shared_task(name="leagues.attend", base=RowTask)
def attend(match_id: int) -> None:
    deadlines.attend_to(match_id)


@shared_task(name="leagues.sweep")
def sweep() -> None:
    queue_each("leagues.attend", deadlines.needing_attention().values_list("pk", flat=True))
