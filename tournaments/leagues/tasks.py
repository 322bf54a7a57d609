from celery import shared_task

from tournaments.leagues import arranging
from tournaments.realtime.after_commit import queue


@shared_task(name="leagues.attend")
def attend(match_id: int) -> None:
    arranging.attend_to(match_id)


@shared_task(name="leagues.sweep")
def sweep() -> None:
    for match_id in arranging.needing_attention().values_list("pk", flat=True):
        queue("leagues.attend", match_id)
