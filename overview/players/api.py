from typing import Any

from ninja import Field, Router

from core.api import Body, Id, responses
from overview.players import merge, privacy
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs.api import MAX_TEXT_LENGTH, PlayerOut
from tournaments.clubs.permissions import Power, require
from tournaments.clubs.players import find_player, players_by_id
from tournaments.models import Player
from tournaments.people import details

router = Router(tags=["Clubs and players"])


class PlayerChanges(Body):
    name: str | None = Field(None, max_length=MAX_TEXT_LENGTH)
    email: str | None = Field(None, max_length=MAX_TEXT_LENGTH, description="An empty text clears it.")
    phone: str | None = Field(None, max_length=MAX_TEXT_LENGTH, description="An empty text clears it.")
    number: str | None = Field(None, max_length=MAX_TEXT_LENGTH, description="An empty text clears it.")
    rating: float | None = Field(None, description="The starting rating. Changing it replays the player's games.")


class Merge(Body):
    duplicate: Id = Field(description="The other record of the same person, which is deleted.")


@router.patch("/players/{int:id}", response=responses(200, PlayerOut))
def change_player(request: ApiRequest, id: int, body: PlayerChanges) -> Player:
    return details.change_player(request.auth, find_player(id), **body.model_dump())


@router.post("/players/{int:id}/merge", response=responses(200, PlayerOut))
def merge_players(request: ApiRequest, id: int, body: Merge) -> Player:
    """Give this player the duplicate's results, entries and account, delete the duplicate, and replay the ratings."""
    kept = find_player(id)
    club = require(request.auth, kept.club, Power.ORGANISE).club
    return merge.merge_players(request.auth, kept, players_by_id(club, [body.duplicate], "duplicate")[0])


@router.get("/players/{int:id}/data", response=responses(200, dict[str, Any]))
def player_data(request: ApiRequest, id: int) -> dict[str, Any]:
    """Return all that the club holds about a player. Only the player or an organiser may ask."""
    return privacy.export_player_data(request.auth, find_player(id))


@router.post("/players/{int:id}/anonymise", response=responses(200, PlayerOut))
def anonymise_player(request: ApiRequest, id: int) -> Player:
    """Erase a player's name and details permanently. No result or rating changes."""
    return privacy.anonymise(request.auth, find_player(id))
