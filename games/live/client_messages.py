"""Parses the messages that a client may send to a table's socket."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from core.errors import Invalid


class _Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class HeartbeatMessage(_Message):
    type: Literal["sync"]
    revision: int | None = None
    idle: bool = False


class MoveMessage(_Message):
    type: Literal["move"]
    move: int
    action: str


class ReadyMessage(_Message):
    type: Literal["ready"]
    move: int


class HintMessage(_Message):
    type: Literal["hint"]
    move: int


class SitMessage(_Message):
    type: Literal["sit"]
    seat: int


class SeatBotMessage(_Message):
    type: Literal["seat-bot"]
    seat: int | None = None


class ResignMessage(_Message):
    type: Literal["resign"]
    game: int


class ChatMessage(_Message):
    type: Literal["chat"]
    text: str


class BareMessage(_Message):
    """A message that has no field but its type."""

    type: Literal["play-on", "back", "leave"]


ActionMessage: TypeAlias = (
    MoveMessage | ReadyMessage | HintMessage | SitMessage | SeatBotMessage | ResignMessage | ChatMessage | BareMessage
)

_adapter: TypeAdapter[HeartbeatMessage | ActionMessage] = TypeAdapter(
    Annotated[HeartbeatMessage | ActionMessage, Field(discriminator="type")]
)


def parse(text: str) -> HeartbeatMessage | ActionMessage:
    try:
        return _adapter.validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        where = "".join(f"{part}: " for part in fault["loc"][1:])
        raise Invalid(f"That message was not understood. {where}{fault['msg']}"[:300]) from error
