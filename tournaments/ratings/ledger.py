"""Ratings are a pure function of a club's results, in order of play and then of entry.

Every change is a replay from some place in that order, and a new result is one that starts at the
end. A short replay is made on the spot. A long one marks the ledger stale, and leaves the work to
`rebuilding`. The caller holds the club's lock.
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
    """Replay from the earliest place that any of these results has, or had before a correction."""
    places = []
    for result in results:
        counts_at = result.played_at if result.rated and result.status == Result.Status.STANDS else None
        places += [(when, result.pk) for when in (result.rated_as_of, counts_at) if when]
        if result.rated_as_of != counts_at:
            Result.objects.filter(pk=result.pk).update(rated_as_of=counts_at)
    replay_from(club, min(places, default=None))


def earliest_position(results: QuerySet[Result]) -> PlayPosition | None:
    """Where a replay must start for a change to these results. None of them may be waiting to be processed."""
    return play_positions(results.exclude(rated_as_of=None)).first()


def replay_from(club: Club, place: PlayPosition | None) -> None:
    if place is None:
        return
    current, others = current_ledger(club), club.ledgers.filter(state=Ledger.State.DRAFT)
    was_stale = current.stale_from is not None
    mark_stale(current, place)
    # A replay that fails leaves the ledger stale, to be rebuilt later. It must not stop the club from changing.
    replayed = retries.run_each("ratings.replay", [club], lambda _: replay_if_short(club, current))
    if replayed and current.stale_from is None:
        if was_stale:
            others.update(state=Ledger.State.RETIRED, worker="")
        return
    for draft in others:
        mark_stale(draft, place)
    if not was_stale:
        queue_task("ratings.rebuild", club.pk)


def current_ledger(club: Club) -> Ledger:
    return Ledger.objects.get_or_create(club=club, state=Ledger.State.CURRENT)[0]


def mark_stale(ledger: Ledger, place: PlayPosition) -> None:
    if ledger.stale_from is None or place < (ledger.stale_from, ledger.stale_from_result):
        ledger.stale_from, ledger.stale_from_result = place
        ledger.save(update_fields=["stale_from", "stale_from_result"])


def rated_results(club: Club) -> QuerySet[Result]:
    return club.results.filter(status=Result.Status.STANDS, rated=True, processed=True)


def replay_if_short(club: Club, ledger: Ledger) -> bool:
    """True if the ledger is now right."""
    if ledger.stale_from is None:
        return True
    places = list(play_positions(rated_results(club).filter(_onwards(ledger, "pk")))[: MAX_INLINE_REPLAY + 1])
    changes = RatingChange.in_any_ledger.filter(ledger=ledger)
    undone = changes.filter(_onwards(ledger, "result")).order_by("played_at", "result_id")
    had = list(undone.values_list("player", "pool", "before", "games_before")[: 4 * MAX_INLINE_REPLAY + 1])
    if len(places) > MAX_INLINE_REPLAY or len(had) > 4 * MAX_INLINE_REPLAY:
        return False
    undone.delete()

    lines = load_records(places)
    players = {row[0] for row in had} | {player for line in lines for side in line.sides for player in side.players}
    ratings = Rating.in_any_ledger.filter(ledger=ledger, player__in=players)
    present = {(each.player_id, each.pool): each for each in ratings}
    rewound: dict[RatingKey, elo.PlayerRating] = {(row[0], row[1]): elo.PlayerRating(*row[2:]) for row in reversed(had)}
    standings = {key: elo.PlayerRating(each.value, each.games) for key, each in present.items()} | rewound
    starts = dict(Player.objects.filter(pk__in=players).values_list("pk", "start_rating"))
    reckoning = LedgerWriter(ledger, club.k_factor, starts, standings)
    write_changes(reckoning.rate(lines))

    if gone_back := {player for player, _ in rewound.keys() - reckoning.last_played.keys()}:
        latest = changes.filter(player__in=gone_back).order_by().values_list("player", "pool")
        reckoning.last_played |= {(player, pool): when for player, pool, when in latest.annotate(Max("played_at"))}
    moved = rewound.keys() | reckoning.last_played.keys()
    Rating.in_any_ledger.filter(pk__in=[present[key].pk for key in moved if key in present]).delete()
    reckoning.write_ratings(moved)
    ledger.stale_from = None
    ledger.save(update_fields=["stale_from"])
    return True


def _onwards(ledger: Ledger, result: str) -> Q:
    later_entry = Q(**{f"{result}__gte": ledger.stale_from_result})
    return Q(played_at__gte=ledger.stale_from) & (Q(played_at__gt=ledger.stale_from) | later_entry)
