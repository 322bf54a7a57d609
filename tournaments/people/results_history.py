"""A player's results in one pool, and what they add up to."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tournaments.models import Player, Pool, RatingChange, Result
from tournaments.ratings import elo
from tournaments.ratings.charts import RatingPoint
from tournaments.ratings.ledger_writer import outcome_for, pool_for
from tournaments.ratings.result_records import ResultRecord, iterate_records


@dataclass
class HeadToHead:
    """Results against one player, or with them."""

    player: Player
    outcomes: Counter[str] = field(default_factory=Counter)
    games_for: int = 0
    games_against: int = 0
    #: Games won beyond what the ratings expected.
    surplus: float = 0

    @property
    def played(self) -> int:
        return self.outcomes.total()


class ResultRow(NamedTuple):
    result: Result
    outcome: str
    #: The player's own games first.
    games: list[int]
    partner: Player | None
    opponents: list[str]
    change: RatingChange | None


class ResultsHistory:
    def __init__(self, player: Player, pool: str) -> None:
        self.player, self.pool = player, pool
        own = Result.objects.filter(status=Result.Status.STANDS, sides__appearances__player=player)
        #: In the order of play, each with the player's own side first.
        self.lines = [
            line._replace(sides=sorted(line.sides, key=lambda side: player.pk not in side.players))
            for line in iterate_records(own)
            if pool_for(len(side.players) for side in line.sides) == pool
        ]
        self.changes = {each.result_id: each for each in player.rating_changes.filter(pool=pool)}
        self.others = Player.objects.in_bulk({pk for line in self.lines for side in line.sides for pk in side.players})

    def history(self) -> list[RatingPoint]:
        club, changes = self.player.club, list(self.changes.values())
        steps = [(each.played_at, each.before, 0) for each in changes[:1]]
        steps += [(each.played_at, each.after, each.games_before + each.games) for each in changes]
        zone, partnered = ZoneInfo(club.time_zone), self.pool == Pool.PAIRS
        return [
            RatingPoint(at.astimezone(zone), rating, elo.uncertainty(games, club.k_factor, partnered=partnered))
            for at, rating, games in steps
        ]

    def opponents(self) -> list[HeadToHead]:
        """Those met most often first. At a table of three or four, each is compared with the player alone."""
        met = defaultdict(list)
        for line in self.lines:
            for side in line.sides[1:]:
                for pk in side.players:
                    met[pk].append((line, side.games))
        return sorted(self._tallies(met), key=lambda each: (-each.played, each.player.sort_key))

    def partners(self) -> list[HeadToHead]:
        """The best first: those with whom the player has most outdone the ratings."""
        met = defaultdict(list)
        for line in self.lines:
            for pk in set(line.sides[0].players) - {self.player.pk}:
                met[pk].append((line, line.sides[1].games))
        return sorted(self._tallies(met), key=lambda each: (-each.surplus, -each.played, each.player.sort_key))

    def against(self, opponent: Player) -> list[ResultRecord]:
        return [line for line in self.lines if any(opponent.pk in side.players for side in line.sides[1:])]

    def outings(self, lines: Sequence[ResultRecord]) -> list[ResultRow]:
        results = Result.objects.select_related("match__stage__competition").in_bulk([line.id for line in lines])
        return [
            ResultRow(
                results[result_id],
                outcome_for(sides[0].games, [side.games for side in sides]),
                [side.games for side in sides],
                next((self.others.get(pk) for pk in sides[0].players if pk != self.player.pk), None),
                [" & ".join(str(self.others.get(pk)) for pk in side.players) for side in sides[1:]],
                self.changes.get(result_id),
            )
            for _, result_id, sides in lines
            if result_id in results
        ]

    def _tallies(self, met: dict[int, list[tuple[ResultRecord, int]]]) -> list[HeadToHead]:
        tallies = [HeadToHead(self.others[pk]) for pk in met if pk in self.others]
        for tally in tallies:
            for line, theirs in met[tally.player.pk]:
                ours, change = line.sides[0].games, self.changes.get(line.id)
                tally.outcomes[outcome_for(ours, [ours, theirs])] += 1
                tally.games_for += ours
                tally.games_against += theirs
                tally.surplus += change.won - change.expected if change else 0
        return tallies
