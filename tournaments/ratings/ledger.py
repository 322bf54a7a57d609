"""Keeps a club's ledger of rating changes in step with its results. The caller holds the club's lock.

Ratings depend only on the results, ordered by time played and then by id. Any change replays the results from its
position in that order, so a new result replays only itself. A short replay runs at once. A long replay marks the ledger
stale, and leaves the work to `rebuilding`.
"""

from collections.abc import Sequence

from django.db.models import Max, Q, QuerySet

from core import retries
from core.after_commit import queue_task
from tournaments.models import Club, Ledger, Player, Rating, RatingChange, Result
from tournaments.models.ratings import BEFORE_ALL_RESULTS
from tournaments.ratings import elo
from tournaments.ratings.ledger_writer import LedgerWriter, RatingKey, write_changes
from tournaments.ratings.result_records import PlayPosition, load_records, play_positions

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
    positions = list(play_positions(rated_results(club).filter(_in_stale_part(ledger, "pk")))[: MAX_INLINE_REPLAY + 1])
    changes = RatingChange.in_any_ledger.filter(ledger=ledger)
    undone = changes.filter(_in_stale_part(ledger, "result")).order_by("played_at", "result_id")
    old_changes = list(undone.values_list("player", "pool", "before", "games_before")[: 4 * MAX_INLINE_REPLAY + 1])
    if len(positions) > MAX_INLINE_REPLAY or len(old_changes) > 4 * MAX_INLINE_REPLAY:
        return False
    undone.delete()

    records = load_records(positions)
    players = {row[0] for row in old_changes} | {
        player for record in records for side in record.sides for player in side.players
    }
    ratings = Rating.in_any_ledger.filter(ledger=ledger, player__in=players)
    current = {(row.player_id, row.pool): row for row in ratings}
    rewound: dict[RatingKey, elo.PlayerRating] = {
        (row[0], row[1]): elo.PlayerRating(*row[2:]) for row in reversed(old_changes)
    }
    standings = {key: elo.PlayerRating(row.value, row.games) for key, row in current.items()} | rewound
    starts = dict(Player.objects.filter(pk__in=players).values_list("pk", "start_rating"))
    writer = LedgerWriter(ledger, club.k_factor, starts, standings)
    write_changes(writer.rate(records))

    # A player whose latest results were removed needs the time of the last result that remains.
    if only_rewound := {player for player, _ in rewound.keys() - writer.last_played.keys()}:
        latest = changes.filter(player__in=only_rewound).order_by().values_list("player", "pool")
        writer.last_played |= {(player, pool): when for player, pool, when in latest.annotate(Max("played_at"))}
    moved = rewound.keys() | writer.last_played.keys()
    Rating.in_any_ledger.filter(pk__in=[current[key].pk for key in moved if key in current]).delete()
    writer.write_ratings(moved)
    ledger.stale_from = None
    ledger.save(update_fields=["stale_from"])
    return True


def _in_stale_part(ledger: Ledger, id_field: str) -> Q:
    later_id = Q(**{f"{id_field}__gte": ledger.stale_from_result})
    return Q(played_at__gte=ledger.stale_from) & (Q(played_at__gt=ledger.stale_from) | later_id)
