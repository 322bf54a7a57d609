"""Running Elo over results, and writing down what it gives."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, TypeAlias

from tournaments.models import Ledger, Pool, Rating, RatingChange
from tournaments.models.bulk import insert_rows, stored_time
from tournaments.models.clubs import START_RATING
from tournaments.ratings import elo
from tournaments.ratings.score_lines import ScoreLine

#: A player's id, and a pool.
Key: TypeAlias = tuple[int, str]

_POOLS: dict[tuple[int, ...], str] = {(1,): Pool.SINGLES.value, (2,): Pool.PAIRS.value}
_WON, _DREW, _LOST = RatingChange.Outcome.values
_FIELDS = (
    *("ledger", "result", "played_at", "pool", "outcome", "games", "won"),
    *("player", "before", "after", "games_before", "expected", "k"),
)


def pool_of(line_up_sizes: Iterable[int]) -> str | None:
    """None for line-ups that are missing or unlike, which are not rated."""
    return _POOLS.get(tuple(set(line_up_sizes)))


def outcome_of(won: int, games: Sequence[int]) -> str:
    """How a side that won this many did, where `games` has every side's."""
    return _LOST if won < max(games) else _WON if games.count(won) == 1 else _DREW


class Reckoning:
    """Carries standings forward through results, which it must be given in the order of play."""

    def __init__(
        self, ledger: Ledger, fixed_k: float | None, starts: Mapping[int, float], standings: dict[Key, elo.Standing]
    ) -> None:
        self.ledger, self.fixed_k, self.starts, self.standings = ledger, fixed_k, starts, standings
        self.last_played: dict[Key, datetime] = {}

    def rate(self, lines: Iterable[ScoreLine]) -> list[tuple[Any, ...]]:
        """The ledger's new rows, for `write_changes`."""
        rows = []
        for played_at, result_id, sides in lines:
            pool, games = pool_of(len(side.players) for side in sides), [side.games for side in sides]
            if pool is None or not any(games):
                continue
            when = stored_time(played_at)
            before = [[self._standing(player, pool) for player in side.players] for side in sides]
            for side, steps in zip(sides, elo.rate(before, games, self.fixed_k), strict=True):
                shared = (self.ledger.pk, result_id, when, pool, outcome_of(side.games, games), sum(games), side.games)
                for player, (was, now, _, expected, k) in zip(side.players, steps, strict=True):
                    self.standings[player, pool], self.last_played[player, pool] = now, played_at
                    rows.append((*shared, player, was.rating, now.rating, was.games, expected, k))
        return rows

    def write_ratings(self, keys: Iterable[Key]) -> None:
        rows = [
            (self.ledger.pk, *key, *self.standings[key], stored_time(self.last_played[key]))
            for key in keys
            if self.standings[key].games
        ]
        insert_rows(Rating, ("ledger", "player", "pool", "value", "games", "last_played_at"), rows)

    def _standing(self, player: int, pool: str) -> elo.Standing:
        standing = self.standings.get((player, pool))
        # A player whom `starts` lacks came after it was read, and so did their results, which will be replayed.
        return standing if standing and standing.games else elo.Standing(self.starts.get(player, START_RATING))


def write_changes(rows: Sequence[Sequence[Any]]) -> None:
    insert_rows(RatingChange, _FIELDS, rows)
