"""Keeps a club's ledger of rating changes in step with its results. The caller holds the club's lock.

Ratings depend only on the results, ordered by time played and then by id. Any change replays the results from its
position in that order, so a new result replays only itself. A short replay runs at once. A long replay marks the ledger
stale, and leaves the work to `rebuilding`.
"""

from collections.abc import Sequence

from django.db.models import QuerySet

from core import retries
from core.after_commit import queue_task
from tournaments.models import Club, Ledger, Player, Rating, RatingChunk, Result
from tournaments.models.ratings import BEFORE_ALL_RESULTS
from tournaments.ratings.history import ending_from, last_chunks_before, latest_changes
from tournaments.ratings.ledger_writer import LedgerWriter, load_appearances, write_chunks, write_ratings
from tournaments.ratings.result_records import PlayPosition, at_or_after, play_positions

#: The most results that are replayed while the club's lock is held.
MAX_INLINE_REPLAY = 500
BEGINNING: PlayPosition = (BEFORE_ALL_RESULTS, 0)


def rate_results(club: Club, results: Sequence[Result]) -> None:
    """Update the ratings for these new, corrected or cleared results.

    The replay starts at the earliest of them. If a result's time was corrected, both its old and new times count.
    """
    positions = []
    for result in results:
        counts_at = result.played_at if result.rated and result.status == Result.Status.STANDS else None
        positions += [(when, result.pk) for when in (result.rated_as_of, counts_at) if when]
        if result.rated_as_of != counts_at:
            Result.objects.filter(pk=result.pk).update(rated_as_of=counts_at)
    replay_from(club, min(positions, default=None))


def earliest_position(results: QuerySet[Result]) -> PlayPosition | None:
    """Return where a replay must start if these results change. The results must all have been processed."""
    return play_positions(results.exclude(rated_as_of=None)).first()


def replay_from(club: Club, position: PlayPosition | None) -> None:
    if position is None:
        return
    current, drafts = current_ledger(club), club.ledgers.filter(state=Ledger.State.DRAFT)
    was_stale = current.stale_from is not None
    mark_stale(current, position)
    # A failed replay must not block the caller's change, so it only leaves the ledger stale, to be rebuilt later.
    replayed = retries.run_each("ratings.replay", [club], lambda _: replay_if_short(club, current))
    if replayed and current.stale_from is None:
        if was_stale:
            drafts.update(state=Ledger.State.RETIRED, worker="")
        return
    for draft in drafts:
        mark_stale(draft, position)
    if not was_stale:
        queue_task("ratings.rebuild", club.pk)


def current_ledger(club: Club) -> Ledger:
    return Ledger.objects.get_or_create(club=club, state=Ledger.State.CURRENT)[0]


def mark_stale(ledger: Ledger, position: PlayPosition) -> None:
    if ledger.stale_from is None or position < (ledger.stale_from, ledger.stale_from_result):
        ledger.stale_from, ledger.stale_from_result = position
        ledger.save(update_fields=["stale_from", "stale_from_result"])


def rated_results(club: Club) -> QuerySet[Result]:
    return club.results.filter(status=Result.Status.STANDS, rated=True, processed=True)


def replay_if_short(club: Club, ledger: Ledger) -> bool:
    """Replay the stale part of a ledger unless that part is too long. Return whether the ledger is up to date."""
    if ledger.stale_from is None:
        return True
    start = (ledger.stale_from, ledger.stale_from_result)
    results = rated_results(club).filter(at_or_after(start))
    chunks = RatingChunk.in_any_ledger.filter(ledger=ledger)
    outdated = list(chunks.filter(ending_from(start)).values_list("player", flat=True)[: 4 * MAX_INLINE_REPLAY + 1])
    if play_positions(results)[MAX_INLINE_REPLAY:].exists() or len(outdated) > 4 * MAX_INLINE_REPLAY:
        return False

    appearances = load_appearances(results)
    players = {*outdated, *(player for *_, player in appearances if player)}
    chunks = chunks.filter(player__in=players)
    starts = dict(Player.objects.filter(pk__in=players).values_list("pk", "start_rating"))
    writer = LedgerWriter(ledger, club.k_factor, starts)
    writer.resume(latest_changes(chunks, start))
    writer.rate(appearances)

    (last_chunks_before(chunks, start) | chunks.filter(ending_from(start))).delete()
    Rating.in_any_ledger.filter(ledger=ledger, player__in=players).delete()
    write_chunks(writer.list_chunks())
    write_ratings(writer.list_ratings())
    ledger.stale_from = None
    ledger.save(update_fields=["stale_from"])
    return True
