from django.db.models import QuerySet
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from core.api import Body, Pagination, responses
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs import about, founding, players
from tournaments.clubs.permissions import Power, open_club
from tournaments.clubs.phone_numbers import players_with_visible_phones
from tournaments.models import Club, Player
from tournaments.models.clubs import ABOUT_LENGTH, LINE_LENGTH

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
    about: str
    meets: str
    contact: str
    takes_requests: bool


class AboutChanges(Body):
    about: str | None = Field(None, max_length=ABOUT_LENGTH)
    meets: str | None = Field(None, max_length=LINE_LENGTH, description="Where and when the club plays.")
    contact: str | None = Field(None, max_length=LINE_LENGTH, description="Whom to contact.")
    takes_requests: bool | None = Field(None, description="Whether strangers may ask to join, if the club is public.")


class PhoneOut(Schema):
    id: int = Field(description="The player's id.")
    name: str
    phone: str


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


@router.patch("/clubs/{slug:slug}", response=responses(200, ClubOut))
def change_about(request: ApiRequest, slug: str, body: AboutChanges) -> Club:
    return about.change_about(request.auth, open_club(request.auth, slug, Power.ORGANISE).club, **body.model_dump())


@router.get("/clubs/{slug:slug}/phones", response=responses(200, list[PhoneOut]))
@paginate(Pagination)
def list_phones(request: ApiRequest, slug: str) -> QuerySet[Player]:
    """Lists the numbers that the caller may see: all for an organiser, else their own and a captain's opponents'."""
    return players_with_visible_phones(open_club(request.auth, slug, Power.PLAY)).order_by("pk")


@router.post("/clubs/{slug:slug}/players", response=responses(201, PlayerOut))
def add_player(request: ApiRequest, slug: str, body: NewPlayer) -> Status[Player]:
    club = open_club(request.auth, slug).club
    return Status(201, players.add_players(request.auth, club, [body.name], rating=body.rating, bot=body.bot or "")[0])


@router.get("/clubs/{slug:slug}/players", response=responses(200, list[PlayerOut]))
@paginate(Pagination)
def list_players(request: ApiRequest, slug: str) -> QuerySet[Player]:
    return open_club(request.auth, slug).club.players.order_by("pk")
