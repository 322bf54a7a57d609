from datetime import date, datetime

from ninja import Field, Router, Schema
from ninja.pagination import paginate

from core.api import Body, Pagination, responses
from core.errors import Invalid
from core.forms import DATE_RANGE
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs.api import ClubOut
from tournaments.clubs.permissions import Power, open_club, require
from tournaments.clubs.players import find_player
from tournaments.models import Club, Pool
from tournaments.ratings.changes import PackedChanges
from tournaments.ratings.history import player_changes
from tournaments.ratings.k_factor import set_k_factor
from tournaments.ratings.leaderboards import Leaderboard, LeaderboardRow

router = Router(tags=["Ratings"])


class AccuracyOut(Schema):
    games: int = Field(description="The reviewed games that count, which are at most the last 100.")
    decisions: int
    given_up: float = Field(description="The chance of winning given up for each decision. 0.005 is half a per cent.")
    uncertainty: float = Field(description="About one standard error of `given_up`.")
    provisional: bool = Field(description="Whether there are under ten games.")


class RatingOut(Schema):
    player: int = Field(validation_alias="player.pk")
    name: str = Field(validation_alias="player.name")
    rating: float = Field(description="The rating, unrounded.")
    games: int
    accuracy: AccuracyOut | None = Field(description="Null for a player with no reviewed game in this pool.")


class ChangeOfRating(Schema):
    """One result's effect on a rating, where after = before + k * (won - expected)."""

    result: int = Field(validation_alias="result_id")
    played_at: datetime
    before: float
    after: float
    games: int
    won: float
    expected: float
    k: float


class NewK(Body):
    k_factor: float | None = Field(description="A fixed Elo K, or null for a K that falls with games played.")


@router.get("/clubs/{slug:slug}/ratings", response=responses(200, list[RatingOut]))
@paginate(Pagination)
def list_ratings(
    request: ApiRequest, slug: str, pool: Pool = Pool.SINGLES, on: date | None = None
) -> list[LeaderboardRow]:
    """List everyone with a rated game in the pool, best first. `on` gives the ratings at the end of that day."""
    if on and not DATE_RANGE[0] <= on <= DATE_RANGE[1]:
        raise Invalid(f"Give a year from {DATE_RANGE[0].year} to {DATE_RANGE[1].year}.", "on")
    board = Leaderboard(open_club(request.auth, slug).club, pool, on=on, bots=True)
    board.add_accuracy(lines := board.lines(board.standings))
    return lines


@router.get("/players/{int:id}/rating-changes", response=responses(200, list[ChangeOfRating]))
@paginate(Pagination)
def list_rating_changes(request: ApiRequest, id: int, pool: Pool = Pool.SINGLES) -> PackedChanges:
    """List the changes to a player's rating, in order of play."""
    player = find_player(id)
    require(request.auth, player.club, Power.SEE)
    return player_changes(player, pool)


@router.put("/clubs/{slug:slug}/k-factor", response=responses(200, ClubOut))
def change_k(request: ApiRequest, slug: str, body: NewK) -> Club:
    """Set the club's K factor, and recalculate every rating from the first result."""
    club = open_club(request.auth, slug).club
    set_k_factor(request.auth, club, body.k_factor)
    return club
