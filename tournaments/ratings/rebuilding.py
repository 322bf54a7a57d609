"""Rebuilds a club's ratings by writing a draft ledger in short batches, and then making the draft current.

A result that changes meanwhile marks the draft stale, and the stale part is replayed just before the switch.
"""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from core.errors import Conflict
from tournaments.clubs.job_leases import Lease, LeaseLost, filter_unleased
from tournaments.clubs.locking import lock_club, lock_club_row
from tournaments.models import Club, Ledger, Rating, RatingChunk, Result
from tournaments.models.bulk import in_batches, prefer_fast_compression, refresh_statistics
from tournaments.ratings import ledger
from tournaments.ratings.ledger_writer import LedgerWriter, load_appearances, write_chunks, write_ratings
from tournaments.ratings.result_records import at_or_after, play_positions

State = Ledger.State
#: How many results are read at a time, and how many rows are written or deleted in one transaction.
BATCH_SIZE, _ROWS_AT_A_TIME = 10_000, 2000


def stale_ledgers() -> QuerySet[Ledger]:
    return Ledger.objects.filter(state=State.CURRENT).exclude(stale_from=None)


def progress(club: Club) -> float | None:
    """Return how far a rebuild has got, from 0 to 1, or None if the ratings are up to date."""
    if not stale_ledgers().filter(club=club).exists():
        return None
    return club.ledgers.filter(state=State.DRAFT).values_list("progress", flat=True).first() or 0


def require_up_to_date(club: Club) -> None:
    """Refuse an action that depends on the ratings while they are being rebuilt."""
    if progress(club) is not None:
        raise Conflict("The ratings are being worked out again after a change to past results. Try again in a moment.")


def rebuild(club: Club) -> None:
    """Recalculate every rating from the first result, and return when that is done."""
    with lock_club(club):
        ledger.mark_stale(ledger.current_ledger(club), ledger.BEGINNING)
        club.ledgers.filter(state=State.DRAFT).update(state=State.RETIRED, worker="")
    catch_up(club)


def catch_up(club: Club, report: Callable[[float], None] = lambda done: None) -> None:
    """Rebuild a stale ledger, or wait for the worker that is rebuilding it, until the ratings are up to date."""
    while (done := progress(club)) is not None:
        report(done)
        if not attempt_rebuild(club, report):
            time.sleep(0.2)


def attempt_rebuild(club: Club, report: Callable[[float], None] = lambda done: None) -> bool:
    """Try once to rebuild a stale ledger. Return False if it is not stale, or another worker is rebuilding it."""
    with transaction.atomic():
        lock_club_row(club.pk)
        club.refresh_from_db()
        filter_unleased(club.ledgers.filter(state=State.DRAFT)).update(state=State.RETIRED, worker="")
        if progress(club) is None or club.ledgers.filter(state=State.DRAFT).exists():
            return False
        draft = Ledger.objects.create(club=club, state=State.DRAFT)
        lease = Lease.take(draft)
    assert lease is not None
    try:
        # Merging players while the draft is being written can break a foreign key, which ends this attempt.
        with suppress(LeaseLost, IntegrityError):
            _write_draft(club, draft, lease, report)
            _make_current(club, draft, lease)
    finally:
        lease.give_up()
    return True


def delete_retired_ledger(retired: Ledger) -> None:
    lease = Lease.take(retired, state=State.RETIRED)
    if lease is None:
        return
    with suppress(LeaseLost):
        for model in (RatingChunk, Rating):
            rows, deleted = model.in_any_ledger.filter(ledger=retired).order_by().values_list("pk", flat=True), 1
            while deleted:
                with lease.batch():
                    deleted, _ = model.in_any_ledger.filter(pk__in=rows[:_ROWS_AT_A_TIME]).delete()
        retired.delete()


def _write_draft(club: Club, draft: Ledger, lease: Lease, report: Callable[[float], None]) -> None:
    results = ledger.rated_results(club)
    writer = LedgerWriter(draft, club.k_factor, dict(club.players.values_list("pk", "start_rating")))
    total = max(results.count(), 1)
    # Another thread rates each batch while this one waits for the database to send the next.
    with ThreadPoolExecutor(max_workers=1) as rater:
        rating = rater.submit(writer.rate, [])
        for number, batch in enumerate(_split_in_order(results)):
            lease.report(done := min(number * BATCH_SIZE / total, 1))
            report(done)
            appearances = load_appearances(batch)
            rating.result()
            rating = rater.submit(writer.rate, appearances)
        rating.result()
    chunks = writer.list_chunks()
    for write, rows in ((write_chunks, chunks), (write_ratings, writer.list_ratings())):
        for some_rows in in_batches(rows, _ROWS_AT_A_TIME):
            with lease.batch():
                prefer_fast_compression()
                write(some_rows)
    refresh_statistics(len(chunks), RatingChunk)


def _split_in_order(results: QuerySet[Result]) -> Iterator[QuerySet[Result]]:
    """Yield the results in batches. Each covers a span of the order of play, so a correction cannot disorder them."""
    later = results
    while following := list(play_positions(later)[BATCH_SIZE : BATCH_SIZE + 1]):
        (end,) = following
        yield later.filter(played_at__lte=end[0]).exclude(at_or_after(end))
        later = results.filter(at_or_after(end))
    yield later


def _make_current(club: Club, draft: Ledger, lease: Lease) -> None:
    """Replay whatever changed while the draft was written, and make the draft the current ledger.

    If that is too much to replay at once, leave the draft. The next attempt retires it and starts again.
    """
    with lock_club(club):
        lease.save()
        draft.refresh_from_db()
        if ledger.replay_if_short(club, draft):
            club.ledgers.filter(state=State.CURRENT).update(state=State.RETIRED)
            lease.save(state=State.CURRENT)
