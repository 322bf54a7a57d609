"""A table's socket. docs/sockets.md describes its messages."""

import asyncio
import math
import time
from contextlib import nullcontext
from datetime import timedelta
from typing import Any
from urllib.parse import parse_qs

from django.utils import timezone

from core.after_commit import queue_task
from core.errors import Forbidden, NotFound, Refusal
from core.sockets.threads import run_in_thread
from games.coach import hints
from games.history import replays
from games.live import chat, client_messages
from games.live.presence import RENEW_SECONDS, Presence
from games.models import Table
from games.play import attendance, endings, frames, moves, participants
from games.play.priority import PEOPLE
from games.play.table_state import get_visible_table, load_state
from games.tables import seats
from tournaments.accounts import socket_access
from tournaments.accounts.consumers import AuthenticatedConsumer

#: How long a heartbeat counts as watching. A browser slows a hidden tab's to one a minute.
WATCHING = timedelta(seconds=80)
#: Requests for a deal, and departures, come in crowds. They queue here, and not ahead of moves.
_behind_moves = asyncio.Semaphore(1)
#: The close codes of a client that has chosen to go. Any other means that its connection failed.
_GOODBYES = (1000, 1001, 1005)


class TableConsumer(AuthenticatedConsumer):
    seated = begun = looking_again = sends_heartbeats = idle = False
    announced_at = checked_in_at = -math.inf
    #: The move whose time-out is waiting to hear that this client is still there.
    roll_call: int | None = None

    def grounds(self) -> frozenset[str]:
        self.code = self.scope["url_route"]["kwargs"]["code"]
        self.person = person = participants.from_session(self.user, self.session)
        table = get_visible_table(person, self.code)
        self.table_id, self.stored_revision = table.pk, table.revision
        return socket_access.grants_for(person.user, person.guest, person.linked, table.club)

    async def opened(self) -> None:
        self.presence, self.connected = Presence(), list[int]()
        self.seats: dict[str, int] = {}
        self.revision = -1
        self.idle = parse_qs(self.scope.get("query_string", b"")).get(b"idle") == [b"true"]
        # Joined before the first look, so that no change can fall between the two.
        await self.join(frames.table_group(self.table_id))
        await self.catch_up(None)
        await self.announce(asking=True)

    async def disconnect(self, code: int) -> None:
        if self.seated:
            await self.announce(leaving=True)
        if self.checked_in_at > -math.inf:
            cut_off = code not in _GOODBYES
            async with _behind_moves:
                await run_in_thread(attendance.check_out, self.table_id, self.person, self.channel_name, cut_off)

    async def heard(self, text: str) -> None:
        message = client_messages.parse(text)
        if isinstance(message, client_messages.HeartbeatMessage):
            await self.check_credentials()
            idleness_changed = message.idle != self.idle
            self.sends_heartbeats, self.idle = True, message.idle
            await self.answer_heartbeat(message.revision)
            if self.seated and (idleness_changed or self.roll_call is not None or self.visit_is_old):
                await run_in_thread(self.renew_visit)
            await self.tell_presence(always=True)
            if self.seated and time.monotonic() - self.announced_at > RENEW_SECONDS:
                await self.announce()
            return
        try:
            async with _behind_moves if isinstance(message, client_messages.ReadyMessage) else nullcontext():
                with PEOPLE.in_use():
                    if await run_in_thread(self.act, message):
                        self.allowance.refund()
        except NotFound:
            raise
        except Refusal as refusal:
            if isinstance(refusal, Forbidden):  # perhaps because their link has been replaced
                await self.check_credentials()
            await self.send_json({"type": "refused", "reason": refusal.message, "about": message.type, **refusal.extra})

    def act(self, message: client_messages.ActionMessage) -> bool:
        """Gives whether the game moved on. The rules already limit how often that can be."""
        table_id, person = self.table_id, self.person
        if not person:
            raise Forbidden("Sign in first.")
        match message:
            case client_messages.MoveMessage():
                moves.make_move(table_id, message.move, message.action, person)
                return True
            case client_messages.ReadyMessage():
                return seats.ask_for_next_deal(table_id, person, message.move)
            case client_messages.HintMessage():
                hints.request_hint(table_id, person, message.move)
            case client_messages.SitMessage():
                seats.sit(table_id, person, message.seat)
            case client_messages.SeatBotMessage():
                seats.seat_bots(table_id, person, message.seat)
            case client_messages.ResignMessage():
                endings.resign(table_id, person, message.game)
            case client_messages.ChatMessage():
                chat.post_line(get_visible_table(person, self.code), person, message.text)
            case client_messages.BareMessage():
                plain = {"play-on": endings.decline_resignation, "back": seats.reclaim_seat, "leave": seats.leave}
                plain[message.type](table_id, person)
        return False

    async def answer_heartbeat(self, known_revision: int | None) -> None:
        in_their_seat = self.seated and self.begun and self.person.keys == self.arrived_as
        if in_their_seat and known_revision == self.revision == self.stored_revision:
            return
        if in_their_seat and self.stored_revision > self.revision and not self.looking_again:
            # On a busy site the change is usually just behind this heartbeat, and to look now would make it busier.
            self.looking_again = True
            await self.channel_layer.send(self.channel_name, {"type": "table.look_again", "known": known_revision})
        else:
            self.looking_again = False
            await self.catch_up(known_revision)

    async def catch_up(self, known_revision: int | None) -> None:
        table, history = await run_in_thread(self.look, known_revision)
        if table:
            await self.table_changed(table)
        if history:
            await self.send_json({"type": "history", **history})

    def look(self, known_revision: int | None) -> tuple[frames.TableBroadcast | None, dict[str, Any] | None]:
        """The table, unless the client has it already; and what led up to it, unless this socket sent that."""
        state = load_state(get_visible_table(self.person, self.code))
        unrecorded = state.table.is_waiting_for_people or self.checked_in_at == -math.inf
        if seats.find_reserved_seat(state, self.person) or (unrecorded and state.seat_of(self.person)):
            self.check_in()
            state = load_state(get_visible_table(self.person, self.code))
        self.arrived_as = self.person.keys
        table, seated = state.table, state.seat_of(self.person) is not None
        only_bots = all(seat.bot for seat in state.seats)
        if table.state != Table.State.CLOSED and (only_bots or (seated and table.state == Table.State.WAITING)):
            Table.objects.filter(pk=table.pk).update(watched_until=timezone.now() + WATCHING)
        if table.revision == known_revision and seated == self.seated:
            return None, None
        if table.revision == self.revision:
            return frames.build_broadcast(state), None
        return frames.build_broadcast(state), replays.recent_history(state) | {"chat": chat.recent_lines(table, seated)}

    @property
    def visit_is_old(self) -> bool:
        return time.monotonic() - self.checked_in_at > RENEW_SECONDS

    def check_in(self) -> None:
        self.checked_in_at = time.monotonic()
        seats.arrive(self.table_id, self.person, self.channel_name, self.idle)

    def renew_visit(self) -> None:
        """Record that the client is still there, and let a time-out that was waiting to hear so go ahead."""
        self.checked_in_at = time.monotonic()
        if not attendance.renew_visit(self.channel_name, self.idle):
            self.check_in()
        if self.roll_call is not None:
            queue_task("games.time_out", self.table_id, self.roll_call, False)
            self.roll_call = None

    async def announce(self, asking: bool = False, leaving: bool = False) -> None:
        self.announced_at = time.monotonic()
        keys = self.person.keys if self.seated and not leaving else []
        message = {"type": "table.presence", "channel": self.channel_name, "keys": keys, "asking": asking}
        await self.channel_layer.group_send(frames.table_group(self.table_id), message)

    async def tell_presence(self, always: bool = False) -> None:
        before, self.connected = self.connected, self.presence.connected_seats(self.seats)
        if always or self.connected != before:
            await self.send_json({"type": "presence", "connected": self.connected})

    # From the table's group.

    async def table_changed(self, message: frames.TableBroadcast) -> None:
        await self.send(frames.render_frame(message, self.person))
        if message["revision"] < self.revision:
            return
        seated = any(key in message["seats"] for key in self.person.keys)
        sat_down = seated and not self.seated and self.revision >= 0
        self.revision, self.seated, self.seats = message["revision"], seated, message["seats"]
        self.begun = not message["gathering"]
        await self.tell_presence()
        if sat_down:
            await self.announce()
        if sat_down or (seated and self.visit_is_old and not self.sends_heartbeats):
            await run_in_thread(self.check_in)

    async def table_roll_call(self, message: dict[str, Any]) -> None:
        """Ask the client for a heartbeat. One that never sends any is taken to be there while its socket is open."""
        if not self.seated:
            return
        self.roll_call = message["move"]
        if self.sends_heartbeats:
            await self.send_json({"type": "presence", "connected": self.connected, "roll_call": True})
        else:
            await run_in_thread(self.renew_visit)

    async def table_look_again(self, message: dict[str, Any]) -> None:
        """From this socket to itself, so it comes after any broadcast that was already on its way."""
        self.looking_again = False
        if self.stored_revision > self.revision:
            try:
                await self.catch_up(message["known"])
            except Refusal as refusal:
                await self.turn_away(refusal)

    async def table_presence(self, message: dict[str, Any]) -> None:
        self.presence.record(message["channel"], message["keys"])
        await self.tell_presence()
        if message["asking"] and self.seated and message["channel"] != self.channel_name:
            await self.announce()

    async def table_hint(self, message: dict[str, Any]) -> None:
        if message["for"] in self.person.keys:
            await self.send_json({"type": "hint", **message["hint"]})

    async def table_chat(self, message: dict[str, Any]) -> None:
        if message["line"]["seat"] is not None or not self.seated:
            await self.send_json({"type": "chat", **message["line"]})
