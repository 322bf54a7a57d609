from celery import shared_task

from core.retries import RowTask, queue_each
from games.daily import field


@shared_task(name="daily.play_bots", base=RowTask)
def play_bots(deal_set_id: int) -> None:
    field.play_next_deal(deal_set_id)


@shared_task(name="daily.sweep")
def sweep() -> None:
    queue_each("daily.play_bots", field.find_overdue_sets())
