"""What a client may send to a table's socket."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from tournaments.errors import Invalid


class _Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class Sync(_Message):
    type: Literal["sync"]
    revision: int | None = None
    idle: bool = False


class Act(_Message):
    type: Literal["move"]
    move: int
    action: str


class Ready(_Message):
    type: Literal["ready"]
    move: int


class Hint(_Message):
    type: Literal["hint"]
    move: int


class Sit(_Message):
    type: Literal["sit"]
    seat: int


class SeatBot(_Message):
    type: Literal["seat-bot"]
    seat: int | None = None


class Resign(_Message):
    type: Literal["resign"]
    game: int


class Chat(_Message):
    type: Literal["chat"]
    text: str


class Plain(_Message):
    type: Literal["play-on", "back", "leave"]


Request: TypeAlias = Act | Ready | Hint | Sit | SeatBot | Resign | Chat | Plain

_any: TypeAdapter[Sync | Request] = TypeAdapter(Annotated[Sync | Request, Field(discriminator="type")])


def parse(text: str) -> Sync | Request:
    try:
        return _any.validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        where = "".join(f"{part}: " for part in fault["loc"][1:])
        raise Invalid(f"That message was not understood. {where}{fault['msg']}"[:300]) from error
