from celery import shared_task

from core.retries import RowTask, queue_each
from tournaments.hall import table_calls
from tournaments.models import Call, Hall


@shared_task(name="hall.call", base=RowTask)
def call(competition_id: int) -> None:
    table_calls.call_matches(competition_id)


@shared_task(name="hall.sweep")
def sweep() -> None:
    running = Hall.objects.filter(competition__state="running").values_list("pk", flat=True)
    queue_each("hall.call", {*running, *Call.objects.filter(ended_at=None).values_list("hall", flat=True)})
