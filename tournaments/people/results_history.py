"""Sums up a player's results in one rating pool, by opponent and by partner."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tournaments.models import Player, Pool, Result
from tournaments.ratings import elo
from tournaments.ratings.changes import RatingChange
from tournaments.ratings.charts import RatingPoint
from tournaments.ratings.history import player_changes
from tournaments.ratings.ledger_writer import outcome_for, pool_for
from tournaments.ratings.result_records import ResultRecord, iterate_records


@dataclass
class HeadToHead:
    """A tally of a player's results against one opponent, or with one partner."""

    player: Player
    outcomes: Counter[str] = field(default_factory=Counter)
    games_for: int = 0
    games_against: int = 0
    #: This is how many more games were won than the ratings predicted.
    surplus: float = 0

    @property
    def played(self) -> int:
        return self.outcomes.total()


class PlayerResult(NamedTuple):
    result: Result
    outcome: str
    #: The games that each side won, or the points of a drawn game, with the player's own side first.
    games: list[int]
    partner: Player | None
    opponents: list[str]
    change: RatingChange | None


class ResultsHistory:
    def __init__(self, player: Player, pool: str) -> None:
        self.player, self.pool = player, pool
        own = Result.objects.filter(status=Result.Status.STANDS, sides__appearances__player=player)
        #: The results are in order of play, and each lists the player's own side first.
        self.records = [
            record._replace(sides=sorted(record.sides, key=lambda side: player.pk not in side.players))
            for record in iterate_records(own)
            if pool_for(len(side.players) for side in record.sides) == pool
        ]
        self.changes = {change.result_id: change for change in player_changes(player, pool)}
        player_ids = {pk for record in self.records for side in record.sides for pk in side.players}
        self.players = Player.objects.in_bulk(player_ids)

    def rating_history(self) -> list[RatingPoint]:
        club, changes = self.player.club, list(self.changes.values())
        steps = [(first.played_at, first.before, 0) for first in changes[:1]]
        steps += [(change.played_at, change.after, change.games_after) for change in changes]
        zone, partnered = ZoneInfo(club.time_zone), self.pool == Pool.PAIRS
        return [
            RatingPoint(at.astimezone(zone), rating, elo.uncertainty(games, club.k_factor, partnered=partnered))
            for at, rating, games in steps
        ]

    def opponents(self) -> list[HeadToHead]:
        """Return a tally for each opponent, most played first.

        In a result with three or four sides, the player's games are compared with each opponent's separately.
        """
        meetings = defaultdict(list)
        for record in self.records:
            for side in record.sides[1:]:
                for pk in side.players:
                    meetings[pk].append((record, side.games))
        return sorted(self._tally_meetings(meetings), key=lambda tally: (-tally.played, tally.player.sort_key))

    def partners(self) -> list[HeadToHead]:
        """Return a tally for each partner, starting with the partnership that has most outdone its ratings."""
        meetings = defaultdict(list)
        for record in self.records:
            for pk in set(record.sides[0].players) - {self.player.pk}:
                meetings[pk].append((record, record.sides[1].games))
        tallies = self._tally_meetings(meetings)
        return sorted(tallies, key=lambda tally: (-tally.surplus, -tally.played, tally.player.sort_key))

    def records_against(self, opponent: Player) -> list[ResultRecord]:
        return [record for record in self.records if any(opponent.pk in side.players for side in record.sides[1:])]

    def build_rows(self, records: Sequence[ResultRecord]) -> list[PlayerResult]:
        results = Result.objects.select_related("match__stage__competition").in_bulk([record.id for record in records])
        return [
            PlayerResult(
                results[result_id],
                outcome_for(sides[0].games, [side.games for side in sides]),
                [side.games if any(each.games for each in sides) else side.points or 0 for side in sides],
                next((self.players.get(pk) for pk in sides[0].players if pk != self.player.pk), None),
                [" & ".join(str(self.players.get(pk)) for pk in side.players) for side in sides[1:]],
                self.changes.get(result_id),
            )
            for _, result_id, sides in records
            if result_id in results
        ]

    def _tally_meetings(self, meetings: dict[int, list[tuple[ResultRecord, int]]]) -> list[HeadToHead]:
        """Return a `HeadToHead` for each opponent or partner in `meetings`.

        `meetings` maps that person's id to a list of (result, games won by the opposing side).
        """
        tallies = [HeadToHead(self.players[pk]) for pk in meetings if pk in self.players]
        for tally in tallies:
            for record, theirs in meetings[tally.player.pk]:
                ours, change = record.sides[0].games, self.changes.get(record.id)
                tally.outcomes[outcome_for(ours, [ours, theirs])] += 1
                tally.games_for += ours
                tally.games_against += theirs
                tally.surplus += change.won - change.expected if change else 0
        return tallies
