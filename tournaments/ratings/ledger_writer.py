"""Runs Elo over a sequence of results, and saves the rating changes and final ratings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeAlias

from tournaments.models import Ledger, Pool, Rating, RatingChange
from tournaments.models.bulk import adapt_datetime, insert_rows
from tournaments.models.clubs import START_RATING
from tournaments.pairing.match_rules import drawn_game_shares
from tournaments.ratings import elo
from tournaments.ratings.result_records import ResultRecord

#: A player's id, and a pool.
RatingKey: TypeAlias = tuple[int, str]

_POOLS: dict[tuple[int, ...], str] = {(1,): Pool.SINGLES.value, (2,): Pool.PAIRS.value}
_WON, _DREW, _LOST = RatingChange.Outcome.values
_FIELDS = (
    *("ledger", "result", "played_at", "pool", "games", "outcome", "player"),
    *("before", "after", "games_before", "won", "expected", "k"),
)


def pool_for(line_up_sizes: Iterable[int]) -> str | None:
    """Return the pool for line-ups of these sizes, or None if they are empty or unequal and so cannot be rated."""
    return _POOLS.get(tuple(set(line_up_sizes)))


def outcome_for(won: float, games: Sequence[float]) -> str:
    """Return the outcome for a side that won `won` games, where `games` lists the games won by every side."""
    return _LOST if won < max(games) else _WON if games.count(won) == 1 else _DREW


@dataclass
class LedgerWriter:
    """Updates players' ratings through a sequence of results, which must be given in order of play."""

    ledger: Ledger
    fixed_k: float | None
    starts: Mapping[int, float]
    standings: dict[RatingKey, elo.PlayerRating]
    last_played: dict[RatingKey, datetime] = field(default_factory=dict)

    def rate(self, records: Iterable[ResultRecord]) -> Iterator[tuple[Any, ...]]:
        """Rate the results, and yield the new ledger rows for `write_changes`."""
        ledger_id, last_time, when = self.ledger.pk, None, None
        for played_at, result_id, sides in records:
            games: Sequence[float] = [side.games for side in sides]
            if not any(games):
                games = drawn_game_shares([side.points for side in sides]) or games
            pool, played = pool_for([len(side.players) for side in sides]), round(sum(games))
            if pool is None or not played:
                continue
            if played_at != last_time:
                last_time, when = played_at, adapt_datetime(played_at)
            seated = [[self._standing((player, pool), played_at) for player in side.players] for side in sides]
            steps = iter(elo.rate(seated, games, self.fixed_k))
            for side, won in zip(sides, games, strict=True):
                outcome = outcome_for(won, games)
                for player in side.players:
                    yield (ledger_id, result_id, when, pool, played, outcome, player, *next(steps))

    def write_ratings(self, keys: Iterable[RatingKey]) -> None:
        rows = [
            (self.ledger.pk, *key, now.rating, now.games, adapt_datetime(self.last_played[key]))
            for key in keys
            if (now := self.standings[key]).games
        ]
        insert_rows(Rating, ("ledger", "player", "pool", "value", "games", "last_played_at"), rows)

    def _standing(self, key: RatingKey, played_at: datetime) -> elo.PlayerRating:
        self.last_played[key], standing = played_at, self.standings.get(key)
        if standing is None or not standing.games:
            # A player missing from `starts` joined during the rebuild, so their results will be replayed again.
            standing = self.standings[key] = elo.PlayerRating(self.starts.get(key[0], START_RATING))
        return standing


def write_changes(rows: Iterable[Sequence[Any]]) -> None:
    insert_rows(RatingChange, _FIELDS, rows, binary=True)
