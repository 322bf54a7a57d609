"""Ratings are a pure function of a club's results, in order of play and then of entry.

A new result is just a replay that starts at the end of the ledger, so there is one path for
adding, correcting, clearing and back-dating. The caller holds the club's lock.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple, TypeAlias

from django.db.models import F, Q

from tournaments.models import Club, Player, Pool, Rating, RatingChange, Result
from tournaments.ratings import elo

_Key: TypeAlias = tuple[int, str]


class _Rateable(NamedTuple):
    result_id: int
    played_at: datetime
    pool: str
    line_ups: list[list[int]]
    games: list[int]


def pool_of(line_up_sizes: Iterable[int]) -> Pool | None:
    """None for line-ups that are missing or unlike, which are not rated."""
    return {(1,): Pool.SINGLES, (2,): Pool.PAIRS}.get(tuple(set(line_up_sizes)))  # type: ignore[arg-type]


def bring_up_to_date(club: Club, results: Sequence[Result]) -> None:
    """Replay from the earliest place that any of these results has, or had before a correction."""
    had = RatingChange.objects.filter(result__in=results).values_list("played_at", "result_id")
    places = [*had, *((result.played_at, result.pk) for result in results if result.rated)]
    if places:
        when, result_id = min(places)
        _replay(club, Q(played_at__gte=when) & (Q(played_at__gt=when) | Q(result__gte=result_id)))


def rebuild(club: Club) -> None:
    """Work every rating out again from nothing."""
    Rating.objects.filter(player__club=club).delete()
    RatingChange.objects.filter(club=club).delete()
    _replay(club, Q())


def _replay(club: Club, from_here: Q) -> None:
    undone = RatingChange.objects.filter(from_here, club=club)
    standings: dict[_Key, elo.Standing] = {}
    for player, pool, rating, games in undone.values_list("player", "pool", "before", "games_before"):
        standings.setdefault((player, pool), elo.Standing(rating, games))
    undone.delete()

    results = _rateable(club, from_here)
    wanted = {(player, result.pool) for result in results for line_up in result.line_ups for player in line_up}
    standings |= _present_standings(wanted - standings.keys())

    changes = []
    for result in results:
        before = [[standings[player, result.pool] for player in line_up] for line_up in result.line_ups]
        for line_up, steps in zip(result.line_ups, elo.rate(before, result.games, club.k_factor), strict=True):
            for player, step in zip(line_up, steps, strict=True):
                standings[player, result.pool] = step.after
                changes.append(_change(club, result, player, step))
    RatingChange.objects.bulk_create(changes)
    _store(standings)


def _rateable(club: Club, from_here: Q) -> list[_Rateable]:
    standing = Result.objects.filter(club=club, status=Result.Status.STANDS, rated=True, processed=True)
    rows = (
        standing.alias(result=F("pk"))
        .filter(from_here)
        .order_by("played_at", "pk", "sides__position")
        .values_list("pk", "played_at", "sides__position", "sides__games", "sides__appearances__player")
    )
    found = []
    for (result_id, played_at), of_result in groupby(rows, key=lambda row: row[:2]):
        line_ups: dict[int, list[int]] = defaultdict(list)
        games = {}
        for _, _, position, won, player in of_result:
            games[position] = won
            line_ups[position] += [player] if player else []
        pool = pool_of(map(len, line_ups.values()))
        if pool and any(games.values()):
            found.append(_Rateable(result_id, played_at, pool, list(line_ups.values()), list(games.values())))
    return found


def _present_standings(keys: set[_Key]) -> dict[_Key, elo.Standing]:
    players = {player for player, _ in keys}
    starts = dict(Player.objects.filter(pk__in=players).values_list("pk", "start_rating"))
    rated = {
        (rating.player_id, rating.pool): elo.Standing(rating.value, rating.games)
        for rating in Rating.objects.filter(player__in=players)
    }
    return {key: rated.get(key) or elo.Standing(starts[key[0]]) for key in keys}


def _change(club: Club, result: _Rateable, player: int, step: elo.Step) -> RatingChange:
    return RatingChange(
        club=club,
        result_id=result.result_id,
        played_at=result.played_at,
        player_id=player,
        pool=result.pool,
        before=step.before.rating,
        after=step.after.rating,
        games_before=step.before.games,
        games=step.after.games - step.before.games,
        won=step.won,
        expected=step.expected,
        k=step.k,
    )


def _store(standings: dict[_Key, elo.Standing]) -> None:
    rows = [Rating(player_id=key[0], pool=key[1], value=now.rating, games=now.games) for key, now in standings.items()]
    Rating.objects.bulk_create(
        [row for row in rows if row.games],
        update_conflicts=True,
        unique_fields=["player", "pool"],
        update_fields=["value", "games"],
    )
    for row in rows:
        if not row.games:
            Rating.objects.filter(player=row.player_id, pool=row.pool).delete()
