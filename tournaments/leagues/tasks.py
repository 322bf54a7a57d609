from celery import shared_task

from core.retries import RowTask, queue_each
from tournaments.leagues.late_results import chasing
from tournaments.leagues.scheduling import deadlines


@shared_task(name="leagues.attend", base=RowTask)
def process_match(match_id: int) -> None:
    deadlines.process_match(match_id)


@shared_task(name="leagues.chase", base=RowTask)
def chase(season_id: int) -> None:
    chasing.chase_season(season_id)


@shared_task(name="leagues.sweep")
def sweep() -> None:
    queue_each("leagues.attend", deadlines.matches_to_process().values_list("pk", flat=True))
    queue_each("leagues.chase", chasing.seasons_to_chase())
