from celery import shared_task
from django.core.cache import cache

from core.retries import RowTask, queue_each
from games.tables import closures
from overview.deletion import clubs

#: One purge runs at a time, so that a long one cannot take every worker. A dead worker's turn ends after this long.
_PURGE_LOCK, _PURGE_SECONDS = "club-purge", 1800


@shared_task(name="clubs.purge", base=RowTask)
def purge(club_id: int) -> None:
    if cache.add(_PURGE_LOCK, True, _PURGE_SECONDS):
        try:
            clubs.purge(club_id)
        finally:
            cache.delete(_PURGE_LOCK)


@shared_task(name="clubs.sweep")
def sweep() -> None:
    closures.sync_pauses()
    queue_each("clubs.purge", clubs.clubs_to_purge().values_list("pk", flat=True))
