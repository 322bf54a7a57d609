from celery import shared_task

from core.retries import RowTask, queue_each
from tournaments.clubs.job_leases import filter_unleased
from tournaments.models import Club, Ledger
from tournaments.ratings import rebuilding


@shared_task(name="ratings.rebuild", base=RowTask)
def rebuild(club_id: int) -> None:
    club = Club.objects.get(pk=club_id)
    while rebuilding.progress(club) is not None and rebuilding.attempt_rebuild(club):
        pass


@shared_task(name="ratings.discard", base=RowTask)
def discard(ledger_id: int) -> None:
    for retired in Ledger.objects.filter(pk=ledger_id):
        rebuilding.delete_retired_ledger(retired)


@shared_task(name="ratings.sweep")
def sweep() -> None:
    """Queue a rebuild of each stale ledger that has no worker, and the deletion of each retired ledger."""
    drafts = Ledger.objects.filter(state=Ledger.State.DRAFT)
    underway = drafts.exclude(pk__in=filter_unleased(drafts)).values("club")
    queue_each("ratings.rebuild", rebuilding.stale_ledgers().exclude(club__in=underway).values_list("club", flat=True))
    retired = filter_unleased(Ledger.objects.filter(state=Ledger.State.RETIRED))
    queue_each("ratings.discard", retired.values_list("pk", flat=True))
