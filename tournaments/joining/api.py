from datetime import datetime
from typing import Literal

from django.db.models import QuerySet
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from core.api import Body, Id, Pagination, responses
from core.errors import Conflict
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs import join_requests
from tournaments.clubs.api import MAX_TEXT_LENGTH
from tournaments.clubs.permissions import Power, find, open_club, require
from tournaments.clubs.players import players_by_id
from tournaments.competitions.entries import teams
from tournaments.joining import answers, squads
from tournaments.models import Club, JoinRequest, Player, SquadRequest
from tournaments.models.joining import MESSAGE_LENGTH

router = Router(tags=["Joining"])


class NewJoinRequest(Body):
    message: str = Field("", max_length=MESSAGE_LENGTH)
    phone: str = Field("", max_length=MAX_TEXT_LENGTH)


class JoinRequestOut(Schema):
    id: int
    state: str = Field(description="One of pending, accepted, declined and banned.")
    asked_at: datetime


class JoinRequestDetails(JoinRequestOut):
    name: str
    username: str = Field(validation_alias="user.username")
    message: str
    phone: str

    @staticmethod
    def resolve_name(request: JoinRequest) -> str:
        return str(request.user)


class Acceptance(Body):
    player: Id | None = Field(None, description="The listed player who this person is. Without it, a player is added.")


class AcceptedOut(Schema):
    player: int
    entries: list[str] = Field(description="A sentence about each event that the person asked to enter.")


class Registration(Body):
    name: str = Field("", max_length=MAX_TEXT_LENGTH, description="The name of a player who is new to the club.")
    player: Id | None = Field(None, description="A player on the club's list, in place of `name`.")


class RegistrationOut(Schema):
    id: int | None = Field(description="The id of the request that waits for approval, or null if none is needed.")
    team: int
    player: int | None = Field(description="This is null for a new player who is not yet approved.")
    name: str


class SquadRequestOut(Schema):
    id: int
    team: int = Field(validation_alias="team_id")
    player: int | None = Field(validation_alias="player_id")
    name: str
    asked_at: datetime

    @staticmethod
    def resolve_name(request: SquadRequest) -> str:
        return str(request)


@router.post("/clubs/{slug:slug}/join-requests", response=responses(201, JoinRequestOut))
def ask_to_join(request: ApiRequest, slug: str, body: NewJoinRequest) -> Status[JoinRequest]:
    """Asks for the token's account to join a public club. Asking again gives the same request."""
    club = open_club(request.auth, slug).club
    if asked := join_requests.ask_to_join(request.auth, club, body.message, body.phone):
        return Status(201, asked)
    raise Conflict(f"You are already a member of {club}.")


@router.get("/clubs/{slug:slug}/join-requests", response=responses(200, list[JoinRequestDetails]))
@paginate(Pagination)
def list_join_requests(
    request: ApiRequest, slug: str, state: Literal["pending", "accepted", "declined", "banned"] = "pending"
) -> QuerySet[JoinRequest]:
    club = open_club(request.auth, slug, Power.ORGANISE).club
    requests = join_requests.pending_requests(club) if state == "pending" else club.join_requests.filter(state=state)
    return requests.select_related("user")


@router.delete("/clubs/{slug:slug}/join-requests", response=responses(204, None))
def withdraw_join_request(request: ApiRequest, slug: str) -> Status[None]:
    """Withdraws the account's own request, if it has one that is pending."""
    answers.withdraw(request.auth, slug)
    return Status(204, None)


@router.post("/join-requests/{int:id}/accept", response=responses(200, AcceptedOut))
def accept_join_request(request: ApiRequest, id: int, body: Acceptance) -> AcceptedOut:
    player, entries = answers.accept(request.auth, _club_of_join_request(request, id), id, body.player)
    return AcceptedOut(player=player.pk, entries=entries)


@router.post("/join-requests/{int:id}/decline", response=responses(204, None))
def decline_join_request(request: ApiRequest, id: int) -> Status[None]:
    answers.decline(request.auth, _club_of_join_request(request, id), id)
    return Status(204, None)


@router.post("/join-requests/{int:id}/ban", response=responses(204, None))
def ban_from_asking(request: ApiRequest, id: int) -> Status[None]:
    answers.ban(request.auth, _club_of_join_request(request, id), id)
    return Status(204, None)


@router.delete("/join-requests/{int:id}/ban", response=responses(204, None))
def lift_ban(request: ApiRequest, id: int) -> Status[None]:
    answers.lift_ban(request.auth, _club_of_join_request(request, id), id)
    return Status(204, None)


@router.post("/teams/{int:id}/players", response=responses(201, RegistrationOut))
def register_player(request: ApiRequest, id: int, body: Registration) -> Status[RegistrationOut]:
    """Adds a player to a squad. A captain's player waits for approval if the team's season has `approves_players`."""
    team = teams.find_team(id)
    squads.require_captain_or_organiser(request.auth, team)
    player = players_by_id(team.club, [body.player], "player")[0] if body.player else None
    added = squads.register(request.auth, team, body.name, player)
    request_id, player_id = (None, added.pk) if isinstance(added, Player) else (added.pk, added.player_id)
    return Status(201, RegistrationOut(id=request_id, team=id, player=player_id, name=str(added)))


@router.get("/clubs/{slug:slug}/squad-requests", response=responses(200, list[SquadRequestOut]))
@paginate(Pagination)
def list_squad_requests(request: ApiRequest, slug: str) -> QuerySet[SquadRequest]:
    """Lists the players who wait for approval. A captain sees only those of their own teams."""
    access = open_club(request.auth, slug, Power.PLAY)
    waiting = squads.waiting_requests(access.club)
    return waiting if access.has(Power.ORGANISE) else waiting.filter(team__captain__user=request.auth)


@router.post("/squad-requests/{int:id}/approve", response=responses(200, RegistrationOut))
def approve_player(request: ApiRequest, id: int) -> RegistrationOut:
    team, player = squads.approve(request.auth, _club_of_squad_request(request, id), id)
    return RegistrationOut(id=None, team=team.pk, player=player.pk, name=player.name)


@router.delete("/squad-requests/{int:id}", response=responses(204, None))
def decline_player(request: ApiRequest, id: int) -> Status[None]:
    """Declines a registration as an organiser, or withdraws it as the team's captain."""
    squads.decline(request.auth, _club_of_squad_request(request, id), id)
    return Status(204, None)


def _club_of_join_request(request: ApiRequest, request_id: int) -> Club:
    return require(request.auth, find(JoinRequest.objects.all(), pk=request_id).club, Power.ORGANISE).club


def _club_of_squad_request(request: ApiRequest, request_id: int) -> Club:
    return require(request.auth, find(SquadRequest.objects.all(), pk=request_id).team.club, Power.PLAY).club
