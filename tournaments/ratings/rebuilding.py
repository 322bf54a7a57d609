"""A long replay. It writes a draft of the whole ledger in short batches, and then makes the draft current.

Whatever changes meanwhile marks the draft stale, and that part is replayed just before the switch.
"""

import time
from collections.abc import Callable
from contextlib import suppress

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from core.errors import Conflict
from tournaments.clubs.job_leases import Lease, LeaseLost, filter_unleased
from tournaments.clubs.locking import lock_club, lock_club_row
from tournaments.models import Club, Ledger, Rating, RatingChange
from tournaments.models.bulk import in_batches, refresh_statistics
from tournaments.ratings import ledger
from tournaments.ratings.ledger_writer import LedgerWriter, write_changes
from tournaments.ratings.result_records import BATCH_SIZE, load_records, play_positions

State = Ledger.State
_DELETED_AT_A_TIME = 2000


def stale_ledgers() -> QuerySet[Ledger]:
    return Ledger.objects.filter(state=State.CURRENT).exclude(stale_from=None)


def progress(club: Club) -> float | None:
    """How far the ratings have caught up, from 0 to 1. None if they are up to date."""
    if not stale_ledgers().filter(club=club).exists():
        return None
    return club.ledgers.filter(state=State.DRAFT).values_list("progress", flat=True).first() or 0


def require_up_to_date(club: Club) -> None:
    """Refuse a decision that rests on the ratings while a long replay is still changing them."""
    if progress(club) is not None:
        raise Conflict(
            "The ratings are being worked out again after a change to earlier results. Try again in a moment."
        )


def rebuild(club: Club) -> None:
    """Work every rating out again from nothing, here and now."""
    with lock_club(club):
        ledger.mark_stale(ledger.current_ledger(club), ledger.BEGINNING)
        club.ledgers.filter(state=State.DRAFT).update(state=State.RETIRED, worker="")
    catch_up(club)


def catch_up(club: Club, report: Callable[[float], None] = lambda done: None) -> None:
    """Returns once the ratings are right, whether this run or another has made them so."""
    while (done := progress(club)) is not None:
        report(done)
        if not attempt_rebuild(club, report):
            time.sleep(0.2)


def attempt_rebuild(club: Club, report: Callable[[float], None] = lambda done: None) -> bool:
    """One attempt at a stale ledger. False if there was nothing to do, or another run is doing it."""
    with transaction.atomic():
        lock_club_row(club.pk)
        club.refresh_from_db()
        filter_unleased(club.ledgers.filter(state=State.DRAFT)).update(state=State.RETIRED, worker="")
        if progress(club) is None or club.ledgers.filter(state=State.DRAFT).exists():
            return False
        draft = Ledger.objects.create(club=club, state=State.DRAFT)
        turn = Lease.take(draft)
    assert turn is not None
    try:
        # A player who is merged away while the draft is written breaks a foreign key, and the attempt is over.
        with suppress(LeaseLost, IntegrityError):
            _write(club, draft, turn, report)
            _switch(club, draft, turn)
    finally:
        turn.give_up()
    return True


def delete_retired_ledger(retired: Ledger) -> None:
    turn = Lease.take(retired, state=State.RETIRED)
    if turn is None:
        return
    with suppress(LeaseLost):
        for model in (RatingChange, Rating):
            rows, deleted = model.in_any_ledger.filter(ledger=retired).order_by().values_list("pk", flat=True), 1
            while deleted:
                with turn.batch():
                    deleted, _ = model.in_any_ledger.filter(pk__in=rows[:_DELETED_AT_A_TIME]).delete()
        retired.delete()


def _write(club: Club, draft: Ledger, turn: Lease, report: Callable[[float], None]) -> None:
    places = list(play_positions(ledger.rated_results(club)))
    reckoning = LedgerWriter(draft, club.k_factor, dict(club.players.values_list("pk", "start_rating")), {})
    for number, batch in enumerate(in_batches(places, BATCH_SIZE)):
        rows, done = reckoning.rate(load_records(batch)), number * BATCH_SIZE / len(places)
        with turn.batch(progress=done):
            write_changes(rows)
        report(done)
    refresh_statistics(len(places), RatingChange)
    for keys in in_batches(list(reckoning.standings), 4 * BATCH_SIZE):
        with turn.batch():
            reckoning.write_ratings(keys)


def _switch(club: Club, draft: Ledger, turn: Lease) -> None:
    """A draft that has itself fallen far behind is left for the next attempt to retire."""
    with lock_club(club):
        turn.save()
        draft.refresh_from_db()
        if ledger.replay_if_short(club, draft):
            club.ledgers.filter(state=State.CURRENT).update(state=State.RETIRED)
            turn.save(state=State.CURRENT)
