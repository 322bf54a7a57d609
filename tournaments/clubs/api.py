from django.db.models import QuerySet
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from core.api import Body, Pagination, responses
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs import founding, players
from tournaments.clubs.permissions import open_club
from tournaments.models import Club, Player

#: This is above every real limit, so that a name which is a little too long gets `clean_name`'s clearer message.
MAX_TEXT_LENGTH = 300

router = Router(tags=["Clubs and players"])


class NewClub(Body):
    name: str = Field(max_length=MAX_TEXT_LENGTH)
    slug: str = Field(max_length=MAX_TEXT_LENGTH, description="The club's name in addresses.")
    k_factor: float | None = Field(None, description="A fixed Elo K, in place of one that falls with games played.")
    is_public: bool = True


class ClubOut(Schema):
    id: int
    name: str
    slug: str
    k_factor: float | None
    is_public: bool


class NewPlayer(Body):
    name: str = Field(max_length=MAX_TEXT_LENGTH)
    rating: float | None = Field(None, description="The starting rating in both pools; 1500 by default.")
    bot: str | None = Field(None, max_length=MAX_TEXT_LENGTH, description="A level, for a computer player.")


class PlayerOut(Schema):
    id: int
    name: str
    rating: float = Field(description="The starting rating. Present ratings are under /ratings.")
    bot: str | None

    @staticmethod
    def resolve_rating(player: Player) -> float:
        return player.start_rating

    @staticmethod
    def resolve_bot(player: Player) -> str | None:
        return player.bot or None


@router.post("/clubs", response=responses(201, ClubOut))
def found_club(request: ApiRequest, body: NewClub) -> Status[Club]:
    """The token's account becomes the club's owner."""
    return Status(201, founding.found_club(request.auth, **body.model_dump()))


@router.get("/clubs/{slug:slug}", response=responses(200, ClubOut))
def get_club(request: ApiRequest, slug: str) -> Club:
    return open_club(request.auth, slug).club


@router.post("/clubs/{slug:slug}/players", response=responses(201, PlayerOut))
def add_player(request: ApiRequest, slug: str, body: NewPlayer) -> Status[Player]:
    club = open_club(request.auth, slug).club
    return Status(201, players.add_players(request.auth, club, [body.name], rating=body.rating, bot=body.bot or "")[0])


@router.get("/clubs/{slug:slug}/players", response=responses(200, list[PlayerOut]))
@paginate(Pagination)
def list_players(request: ApiRequest, slug: str) -> QuerySet[Player]:
    return open_club(request.auth, slug).club.players.order_by("pk")
