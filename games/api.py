from typing import Annotated, Any, Literal

from ninja import Field, Router, Schema, Status

from core.api import Body, responses
from core.errors import Invalid
from games import rate_limits
from games.duplicate.api import router as duplicate_router
from games.play.participants import Person
from games.tables import casual
from games.views.admission import origin_of
from tournaments.accounts.requests import ApiRequest
from tournaments.clubs.api import MAX_TEXT_LENGTH
from tournaments.clubs.views.rendering import absolute_url
from tournaments.competitions.house_rules import validate_rules
from tournaments.pairing.clocks import Clock

router = Router(tags=["Live tables"])
router.add_router("", duplicate_router)

Text = Annotated[str, Field(max_length=MAX_TEXT_LENGTH)]
Seconds = Annotated[int, Field(strict=True)]


class NewTable(Body):
    preset: Text
    house_rules: dict[Text, Any] | None = Field(None, max_length=50)
    seats: list[Literal["me", "open", "easy", "club", "strong"]] = Field(
        min_length=2, max_length=4, description="Who has each seat, in order of play. Partners are two apart."
    )
    turn_seconds: Seconds = Field(0, description="The time for each turn, or 0 for no clock.")
    reserve_seconds: Seconds = 0
    listed: bool = Field(False, description="Whether the lobby shows the table.")


class TableOut(Schema):
    id: int
    code: str = Field(description="The table's socket is at `/ws/tables/CODE`.")
    url: str = Field(description="The table's page, at which people can watch or take an open seat.")
    seat: int | None = Field(description="The number of your own seat, from 0.")


@router.post("/tables", response=responses(201, TableOut))
def open_table(request: ApiRequest, body: NewTable) -> Status[TableOut]:
    """Open a casual table, outside any club. The number of seats is the number of players."""
    seats: list[str] = list(body.seats)
    if seats.count("me") > 1:
        raise Invalid("Nobody can have two seats.", "seats")
    rules = validate_rules(body.preset, {"players": len(seats)} | (body.house_rules or {}))
    if rules.players != len(seats):
        raise Invalid(f"These rules are for {rules.players} players, so give {rules.players} seats.", "seats")
    own_seat, others = seats.index("me") if "me" in seats else None, [seat for seat in seats if seat != "me"]
    clock = Clock(body.turn_seconds, body.reserve_seconds)
    rate_limits.NEW_TABLES.spend(str(request.auth.pk))
    settings = casual.TableSettings(body.preset, rules, others, listed=body.listed, clock=clock, host_seat=own_seat)
    table = casual.host_table(Person(request.auth), settings, origin_of(request))
    url = absolute_url(request, table.get_absolute_url())
    return Status(201, TableOut(id=table.pk, code=table.code, url=url, seat=own_seat))
