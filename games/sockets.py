"""A table's socket. docs/sockets.md describes its messages."""

from datetime import timedelta
from typing import Annotated, Literal

from django.utils import timezone
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from games import frames, moves, seating
from games.models import Table
from games.sitting import load, open_table
from tournaments.errors import Forbidden, Invalid
from tournaments.models import User
from tournaments.realtime.sockets import Socket, in_database

#: Longer than two of the browser's heartbeats.
WATCHING = timedelta(seconds=35)


class _Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class Sync(_Message):
    type: Literal["sync"]


class Act(_Message):
    type: Literal["move"]
    move: int
    action: str


class Ready(_Message):
    type: Literal["ready"]
    move: int


class Seating(_Message):
    type: Literal["sit", "seat-bot"]
    seat: int


_messages: TypeAdapter[Sync | Act | Ready | Seating] = TypeAdapter(
    Annotated[Sync | Act | Ready | Seating, Field(discriminator="type")]
)


class TableSocket(Socket):
    async def opened(self) -> None:
        self.code = self.scope["url_route"]["kwargs"]["code"]
        self.table_id = (await in_database(open_table, self.user, self.code)).pk
        # Joined before the first look, so that no change can fall between the two.
        await self.join(frames.group_of(self.table_id))
        await self.table_changed(await in_database(self.look))

    async def heard(self, text: str) -> None:
        try:
            message = _messages.validate_json(text)
        except ValidationError as error:
            fault = error.errors()[0]
            where = "".join(f"{part}: " for part in fault["loc"][1:])
            raise Invalid(f"That message was not understood. {where}{fault['msg']}"[:300]) from error
        if isinstance(message, Sync):
            self.user = await in_database(self.identify)
            await self.table_changed(await in_database(self.look))
        elif self.user is None:
            raise Forbidden("Sign in to play.")
        else:
            await in_database(self.act, self.user, message)

    async def table_changed(self, message: frames.Broadcast) -> None:
        await self.send_json(frames.frame_for(message, self.user.pk if self.user else None))

    def look(self) -> frames.Broadcast:
        if self.user:
            seating.take_kept_seat(self.table_id, self.user)
        sitting = load(open_table(self.user, self.code))
        if sitting.table.state != Table.State.CLOSED and not any(seat.is_person for seat in sitting.seats):
            Table.objects.filter(pk=self.table_id).update(watched_until=timezone.now() + WATCHING)
        return frames.broadcast(sitting)

    def act(self, user: User, message: Act | Ready | Seating) -> None:
        if isinstance(message, Act):
            moves.make_move(self.table_id, message.move, message.action, user=user)
        elif isinstance(message, Ready):
            seating.ask_for_next_deal(self.table_id, user, message.move)
        elif message.type == "sit":
            seating.take_open_seat(self.table_id, user, message.seat)
        else:
            seating.seat_a_bot(self.table_id, user, message.seat)
