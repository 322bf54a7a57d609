from django.db.models import QuerySet
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from tournaments.clubs.permissions import open_club
from tournaments.models import Pool, Rating
from tournaments.ratings.leaderboard import ranked
from tournaments.web.api import ApiRequest, Paging, answers

router = Router(tags=["Ratings"])


class RatingOut(Schema):
    player: int = Field(validation_alias="player_id")
    name: str = Field(validation_alias="player.name")
    rating: float = Field(validation_alias="value", description="Unrounded.")
    games: int


@router.get("/clubs/{slug:slug}/ratings", response=answers(200, list[RatingOut]))
@paginate(Paging)
def list_ratings(request: ApiRequest, slug: str, pool: Pool = Pool.SINGLES) -> QuerySet[Rating]:
    """Everyone with a rated game in the pool, best first."""
    return ranked(open_club(request.auth, slug).club, pool)
