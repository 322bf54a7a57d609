"""Reads a pool's ratings, either as they are now or as they were at an earlier time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import partial
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.utils import timezone

from engine.bots.coach.accuracy import Accuracy
from tournaments.live_play import live_play
from tournaments.models import Club, Player, Pool, Rating, RatingChunk
from tournaments.models.ratings import AFTER_ALL_RESULTS, rounded_change
from tournaments.ratings import elo, history

_FORM_RESULTS = 5
_MOVEMENT_DAYS = 7


class RatedPlayer(NamedTuple):
    player_id: int
    rating: float
    games: int
    last_played_at: datetime


@dataclass
class LeaderboardRow:
    place: int
    player: Player
    rating: float
    games: int
    last_played_at: datetime
    uncertainty: float
    #: Points and places gained in the last week, set by `add_trends`. `climbed` is None for a newly rated player.
    moved: int = 0
    climbed: int | None = 0
    #: The latest outcomes, oldest first.
    form: list[str] = field(default_factory=list)
    #: This is set by `add_accuracy`, for a player who has reviewed games.
    accuracy: Accuracy | None = None

    @property
    def provisional(self) -> bool:
        return self.games < elo.PROVISIONAL_UNDER


class Leaderboard:
    """Ranks a pool's players, now or at the end of the day `on`, omitting anyone idle for `active_days` or more."""

    def __init__(
        self, club: Club, pool: str, *, on: date | None = None, bots: bool = False, active_days: int | None = None
    ) -> None:
        self.club, self.pool, self.zone = club, pool, ZoneInfo(club.time_zone)
        self.chunks = RatingChunk.objects.filter(ledger__club=club, pool=pool)
        end = datetime.combine(on + timedelta(days=1), time(), self.zone) if on else timezone.now()
        self.until = end if on else None
        if on:
            latest = {pk: changes[-1] for (pk, _), changes in history.latest_changes(self.chunks, (end, 0)).items()}
            rated = [RatedPlayer(pk, last.after, last.games_after, last.played_at) for pk, last in latest.items()]
        else:
            ratings = Rating.objects.filter(ledger__club=club, pool=pool)
            rated = [RatedPlayer(*row) for row in ratings.values_list("player", "value", "games", "last_played_at")]
        bot_ids = set(club.players.exclude(bot="").values_list("pk", flat=True))
        self.has_bots = any(row.player_id in bot_ids for row in rated)
        listed = [row for row in rated if bots or row.player_id not in bot_ids]
        active = [row for row in listed if not active_days or (end - row.last_played_at).days < active_days]
        self.inactive = len(listed) - len(active)
        self.standings = sorted(active, key=lambda row: (-row.rating, row.player_id))
        self.places = _rank({row.player_id: row.rating for row in active})

    @property
    def last_day(self) -> date | None:
        """Return the last day on which a listed player had a rated result."""
        return max((row.last_played_at.astimezone(self.zone).date() for row in self.standings), default=None)

    def lines(self, standings: Sequence[RatedPlayer]) -> list[LeaderboardRow]:
        players = Player.objects.in_bulk([row.player_id for row in standings])
        uncertainty = partial(elo.uncertainty, fixed_k=self.club.k_factor, partnered=self.pool == Pool.PAIRS)
        return [
            LeaderboardRow(self.places[pk], players[pk], rating, games, last_played_at, uncertainty(games))
            for pk, rating, games, last_played_at in standings
            if pk in players
        ]

    def add_trends(self, lines: Sequence[LeaderboardRow]) -> None:
        """Fill in form and movement. Movement covers the last week of play, so it still shows after a season ends."""
        if self.last_day is None:
            return
        start = datetime.combine(self.last_day - timedelta(days=_MOVEMENT_DAYS - 1), time(), self.zone)
        end = self.until or AFTER_ALL_RESULTS
        then = {row.player_id: elo.PlayerRating(row.rating, row.games) for row in self.standings}
        for (pk, _), this_week in history.changes_between(self.chunks, start, end).items():
            then[pk] = elo.PlayerRating(this_week[0].before, this_week[0].games_before)
        places_then = _rank({pk: then[pk].rating for pk in self.places if then[pk].games})
        by_id = {line.player.pk: line for line in lines}
        for pk, line in by_id.items():
            line.moved = rounded_change(then[pk].rating, line.rating)
            line.climbed = places_then[pk] - line.place if pk in places_then else None
        for (pk, _), changes in history.latest_changes(self.chunks.filter(player__in=by_id), (end, 0)).items():
            by_id[pk].form = [change.outcome for change in changes[-_FORM_RESULTS:]]

    def add_accuracy(self, lines: Sequence[LeaderboardRow]) -> None:
        accuracies = live_play().load_accuracies([line.player.pk for line in lines], self.pool, self.until)
        for line in lines:
            line.accuracy = accuracies.get(line.player.pk)


def load_leaderboard(
    club: Club, pool: str, *, on: date | None = None, bots: bool = False, limit: int | None = None
) -> list[LeaderboardRow]:
    board = Leaderboard(club, pool, on=on, bots=bots)
    return board.lines(board.standings[:limit])


def current_ratings(club: Club, pool: str, players: Iterable[Player]) -> dict[int, float]:
    """Return each player's rating by id, using the starting rating for a player with no rated game."""
    rated = dict(Rating.objects.filter(ledger__club=club, pool=pool).values_list("player", "value"))
    return {player.pk: rated.get(player.pk, player.start_rating) for player in players}


def _rank(ratings: dict[int, float]) -> dict[int, int]:
    """Return each player's place by id. Equal ratings share a place."""
    place_of: dict[float, int] = {}
    for place, rating in enumerate(sorted(ratings.values(), reverse=True), 1):
        place_of.setdefault(rating, place)
    return {pk: place_of[rating] for pk, rating in ratings.items()}
