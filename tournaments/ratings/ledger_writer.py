"""Runs Elo over a sequence of results, and saves the rating changes and final ratings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

from django.db.models import Aggregate, QuerySet, TextField
from pydantic_core import from_json

from tournaments.models import Ledger, Pool, Rating, RatingChunk, Result
from tournaments.models.bulk import adapt_datetime, insert_rows
from tournaments.models.clubs import START_RATING
from tournaments.pairing.match_rules import drawn_game_shares
from tournaments.ratings import elo
from tournaments.ratings.changes import OUTCOMES, PACKED_CHANGE, PackedChanges, to_microseconds
from tournaments.ratings.history import RatingKey

#: A player's part in a result: the result's time and id, their side's position, games and points, and their id.
AppearanceRow: TypeAlias = tuple[str, int, int, int, int | None, int | None]

#: A chunk holds at least this many changes, unless it is a player's only one, and under twice as many. A new result
#: rewrites each of its players' last chunk, so this limits what it costs.
CHANGES_PER_CHUNK = 100

_POOLS: dict[tuple[int, ...], str] = {(1,): Pool.SINGLES.value, (2,): Pool.PAIRS.value}
_WON, _DREW, _LOST = OUTCOMES
_CHUNK_FIELDS = ("ledger", "player", "pool", "starts_at", "ends_at", "last_result", "changes")
_RATING_FIELDS = ("ledger", "player", "pool", "value", "games", "last_played_at")


def pool_for(line_up_sizes: Iterable[int]) -> str | None:
    """Return the pool for line-ups of these sizes, or None if they are empty or unequal and so cannot be rated."""
    return _POOLS.get(tuple(set(line_up_sizes)))


def outcome_for(won: float, games: Sequence[float]) -> str:
    """Return the outcome for a side that won `won` games, where `games` lists the games won by every side."""
    return _LOST if won < max(games) else _WON if games.count(won) == 1 else _DREW


class _Score(NamedTuple):
    pool: str
    #: The games that each side won, and their sum.
    games: Sequence[float]
    played: int
    #: Splits a list of the result's players into its sides.
    split: Callable[[list[Any]], Any]
    #: Each player's outcome, as an index into `OUTCOMES`.
    outcomes: list[int]


@lru_cache(maxsize=4096)
def _read_score(positions: Sequence[int], games: Sequence[int], points: Sequence[int | None]) -> _Score | None:
    """Take the position, games and points of each player's side. Return None if such a result cannot be rated."""
    firsts = sorted(set(map(positions.index, positions)))
    sides = [slice(first, first + positions.count(positions[first])) for first in firsts]
    shares: Sequence[float] = [games[first] for first in firsts]
    if not any(shares):
        shares = drawn_game_shares([points[first] for first in firsts]) or shares
    pool, played = pool_for(side.stop - side.start for side in sides), round(sum(shares))
    if pool is None or not played or len(sides) < 2:
        return None
    outcomes = [outcome_for(won, shares) for side, won in zip(sides, shares, strict=True) for _ in positions[side]]
    return _Score(pool, shares, played, itemgetter(*sides), list(map(OUTCOMES.index, outcomes)))


@lru_cache(maxsize=1)  # Results that have only a date come in runs with the same time.
def _read_time(text: str) -> int:
    moment = datetime.fromisoformat(text)
    return to_microseconds(moment if moment.tzinfo else moment.replace(tzinfo=UTC))


class _JsonRows(Aggregate):
    """Gathers some columns of every row into one JSON text, in any order."""

    template = "json_group_array(json_array(%(expressions)s))"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="json_agg(json_build_array(%(expressions)s))::text")


def load_appearances(results: QuerySet[Result]) -> list[AppearanceRow]:
    """Return a row for each player in each result, in order of play. A side with no line-up has one with no player."""
    # SQLite's driver needs the interpreter for each row that it returns. With one row, a rebuild can keep rating.
    columns = ("played_at", "pk", "sides__position", "sides__games", "sides__points", "sides__appearances__player")
    rows = from_json(results.aggregate(rows=_JsonRows(*columns))["rows"] or "[]")
    # Both databases give each time in UTC, as a text that sorts in order of time.
    return sorted(rows, key=itemgetter(0, 1, 2))


@dataclass(slots=True)
class _Standing(elo.PlayerRating):
    """A player's rating in one pool, with the packed changes that are yet to be saved."""

    changes: bytearray = field(default_factory=bytearray)


class _Standings(dict[int, _Standing]):
    """One pool's standings by player id. A player who is not yet in it is added at their starting rating."""

    def __init__(self, starts: Mapping[int, float]) -> None:
        self._starts = starts

    def __missing__(self, player_id: int) -> _Standing:
        # A player missing from `starts` joined during the rebuild, so their results will be replayed again.
        return self.setdefault(player_id, _Standing(self._starts.get(player_id, START_RATING)))


class LedgerWriter:
    """Updates players' ratings through a sequence of results, which must be given in order of play."""

    def __init__(self, ledger: Ledger, fixed_k: float | None, starts: Mapping[int, float]) -> None:
        self._ledger, self._fixed_k = ledger, fixed_k
        self._standings = {pool: _Standings(starts) for pool in Pool.values}

    def resume(self, earlier: Mapping[RatingKey, PackedChanges]) -> None:
        """Carry on from these changes, which must each begin at the start of a chunk. They are saved again."""
        for (player_id, pool), changes in earlier.items():
            last = changes[-1]
            self._standings[pool][player_id] = _Standing(last.after, last.games_after, bytearray(changes.packed))

    def rate(self, appearances: Iterable[AppearanceRow]) -> None:
        for (time_text, result_id), rows in groupby(appearances, itemgetter(0, 1)):
            _, _, positions, games, points, player_ids = zip(*rows, strict=True)
            if None in player_ids or (score := _read_score(positions, games, points)) is None:
                continue
            players, time = list(map(self._standings[score.pool].__getitem__, player_ids)), _read_time(time_text)
            steps = elo.rate(score.split(players), score.games, self._fixed_k)
            for player, outcome, step in zip(players, score.outcomes, steps, strict=True):
                player.changes += PACKED_CHANGE.pack(time, result_id, score.played, outcome, *step)

    def list_ratings(self) -> list[tuple[Any, ...]]:
        """Return the rows for `write_ratings`."""
        return [
            (self._ledger.pk, player_id, pool, last.after, last.games_after, adapt_datetime(last.played_at))
            for pool, standings in self._standings.items()
            for player_id, standing in standings.items()
            for last in [PackedChanges(standing.changes)[-1]]
        ]

    def list_chunks(self) -> list[tuple[Any, ...]]:
        """Return the rows for `write_chunks`, with each player's in order of play."""
        rows = []
        for pool, standings in self._standings.items():
            for player_id, standing in standings.items():
                for chunk in PackedChanges(standing.changes).split(CHANGES_PER_CHUNK):
                    first, last = chunk[0], chunk[-1]
                    span = (adapt_datetime(first.played_at), adapt_datetime(last.played_at), last.result_id)
                    rows.append((self._ledger.pk, player_id, pool, *span, chunk.packed))
        return rows


def write_ratings(rows: Iterable[Sequence[Any]]) -> None:
    insert_rows(Rating, _RATING_FIELDS, rows, binary=True)


def write_chunks(rows: Iterable[Sequence[Any]]) -> None:
    insert_rows(RatingChunk, _CHUNK_FIELDS, rows, binary=True)
