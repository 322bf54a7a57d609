"""Reading the ratings."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import F, OuterRef, QuerySet, Subquery

from tournaments.models import Club, Player, Pool, Rating, RatingChange
from tournaments.ratings import elo


@dataclass(frozen=True)
class Line:
    place: int
    player: Player
    rating: float
    games: int
    uncertainty: float
    last_change: float

    @property
    def provisional(self) -> bool:
        return self.games < elo.PROVISIONAL_UNDER


def ranked(club: Club, pool: str) -> QuerySet[Rating]:
    """Everyone with a rated game in the pool, best first."""
    return Rating.objects.filter(player__club=club, pool=pool).select_related("player").order_by("-value", "player_id")


def leaderboard(club: Club, pool: str, *, bots: bool = False, limit: int | None = None) -> list[Line]:
    latest = RatingChange.objects.filter(player=OuterRef("player"), pool=pool).reverse()
    ratings = ranked(club, pool) if bots else ranked(club, pool).filter(player__bot="")
    moved = ratings.annotate(last_change=Subquery(latest.values(change=F("after") - F("before"))[:1]))
    return [
        Line(
            place,
            rating.player,
            rating.value,
            rating.games,
            elo.uncertainty(rating.games, club.k_factor, partnered=pool == Pool.PAIRS),
            rating.last_change,
        )
        for place, rating in enumerate(moved[:limit], 1)
    ]


def present_ratings(club: Club, pool: str, players: Iterable[Player]) -> dict[int, float]:
    """Each player's rating by id: their starting one, until they have played."""
    rated = dict(Rating.objects.filter(player__club=club, pool=pool).values_list("player", "value"))
    return {player.pk: rated.get(player.pk, player.start_rating) for player in players}
