from celery import shared_task

from tournaments.clubs.jobs import unheld
from tournaments.models import Club, Ledger
from tournaments.ratings import rebuilding
from tournaments.realtime.after_commit import queue


@shared_task(name="ratings.rebuild")
def rebuild(club_id: int) -> None:
    club = Club.objects.get(pk=club_id)
    while rebuilding.progress(club) is not None and rebuilding.work(club):
        pass


@shared_task(name="ratings.discard")
def discard(ledger_id: int) -> None:
    for retired in Ledger.objects.filter(pk=ledger_id):
        rebuilding.discard(retired)


@shared_task(name="ratings.sweep")
def sweep() -> None:
    """Find stale ledgers that nobody is rebuilding, and old editions to delete."""
    drafts = Ledger.objects.filter(state=Ledger.State.DRAFT)
    in_hand = drafts.exclude(pk__in=unheld(drafts)).values("club")
    for club_id in rebuilding.stale_ledgers().exclude(club__in=in_hand).values_list("club", flat=True):
        queue("ratings.rebuild", club_id)
    for ledger_id in unheld(Ledger.objects.filter(state=Ledger.State.RETIRED)).values_list("pk", flat=True):
        queue("ratings.discard", ledger_id)
