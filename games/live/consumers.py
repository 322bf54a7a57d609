"""The consumer of a table's socket. docs/sockets.md describes its messages."""

import asyncio
import math
import time
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias
from urllib.parse import parse_qs

from core.after_commit import queue_task
from core.errors import Forbidden, NotFound, Refusal
from core.sockets import threads
from core.sockets.batching import Batcher
from core.sockets.threads import run_in_thread
from games.coach import hints
from games.duplicate import secrecy
from games.history import replays
from games.live import chat, client_messages, heartbeats, writer
from games.live.presence import RENEW_SECONDS, Presence
from games.models import Table
from games.play import attendance, endings, frames, moves, participants, sql
from games.play.table_state import TableState, get_visible_table, read_state
from games.tables import seats
from tournaments.accounts import socket_access
from tournaments.accounts.consumers import AuthenticatedConsumer

#: The close codes of a client that has chosen to go. Any other means that its connection failed.
_DELIBERATE_CLOSE_CODES = (1000, 1001, 1005)
_FOR_AUTHORIZING = (
    Table.objects.select_related("club")
    .only("state", "hold", "deal_set", "club__is_public", "club__is_suspended", "club__purge_at")
    .order_by()
)
#: A crowd that disconnects is checked out one at a time, which leaves the other threads for those who are playing.
_checking_out = asyncio.Semaphore(1)
#: The table and the history that a client lacks. Either may be None.
_Update: TypeAlias = tuple[frames.TableBroadcast | None, dict[str, Any] | None]


class TableConsumer(AuthenticatedConsumer):
    seated = idle = sends_heartbeats = False
    #: These three are from the newest broadcast that this socket has received.
    revision, snapshot, is_settled = -1, b"", False
    announced_at = checked_in_at = -math.inf
    #: The move number of a time-out that is waiting for this client's next heartbeat.
    roll_call: int | None = None

    def authorize(self) -> frozenset[str]:
        self.code = self.scope["url_route"]["kwargs"]["code"]
        self.person = person = participants.from_session(self.user, self.session)
        table = get_visible_table(person, self.code, _FOR_AUTHORIZING)
        secrecy.admit(table, person)
        self.is_duplicate = table.deal_set_id is not None
        self.table_id, self.club_id, self.was_waiting = table.pk, table.club_id, table.is_waiting_for_people
        return socket_access.grants_for(person.user, person.guest, person.linked, table.club)

    async def on_open(self) -> None:
        await super().on_open()
        self.presence, self.connected, self.seat_numbers = Presence(), list[int](), dict[str, int]()
        self.idle = parse_qs(self.scope.get("query_string", b"")).get(b"idle") == [b"true"]
        # The group is joined before the table is read, so that no change can fall between the two.
        await self.join(frames.table_group(self.table_id))
        await self._catch_up(None)
        await self._announce(asking=True)

    async def disconnect(self, code: int) -> None:
        if self.seated:
            await self._announce(leaving=True)
        if self.checked_in_at > -math.inf:
            cut_off = code not in _DELIBERATE_CLOSE_CODES
            async with _checking_out:
                await run_in_thread(attendance.check_out, self.table_id, self.person, self.channel_name, cut_off)

    # Messages from the client

    async def on_message(self, text: str) -> None:
        message = client_messages.parse(text)
        if isinstance(message, client_messages.HeartbeatMessage):
            await self._on_heartbeat(message)
            return
        try:
            if await self._try_without_lock(message) or await run_in_thread(self._act, message):
                self.bucket.refund()  # The rules of the game already limit how often it can move on.
        except NotFound:
            raise
        except Refusal as refusal:
            if isinstance(refusal, Forbidden):  # The cause may be that their private link has been replaced.
                await self.check_access()
            await self.send_json({"type": "refused", "reason": refusal.message, "about": message.type, **refusal.extra})

    async def _try_without_lock(self, message: client_messages.ActionMessage) -> bool:
        """Save a move or a request for the next deal on the strength of the last snapshot. Return whether it held."""
        match message:
            case client_messages.MoveMessage() if self.seated:
                prepare = partial(moves.prepare_move, seen=message.move, action=message.action, person=self.person)
            case client_messages.ReadyMessage() if self.seated:
                prepare = partial(seats.prepare_deal_request, person=self.person, seen=message.move)
            case _:
                return False
        return await writer.batcher.submit(writer.MoveRequest(self.snapshot, prepare))

    def _act(self, message: client_messages.ActionMessage) -> bool:
        """Carry out any message against the database, and return whether the game moved on."""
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
                actions = {"play-on": endings.decline_resignation, "back": seats.reclaim_seat, "leave": seats.leave}
                actions[message.type](table_id, person)
        return False

    async def _on_heartbeat(self, message: client_messages.HeartbeatMessage) -> None:
        is_routine = message.idle == self.idle and self.roll_call is None and self.person.keys == self.caught_up_as
        self.sends_heartbeats, self.idle = True, message.idle
        if is_routine and self.is_settled:
            self._submit_heartbeat()
            if message.revision != self.revision:
                await self._catch_up(message.revision)
        else:
            await self._check_fully(message.revision)
            await self.presence_renew()
        await self._send_presence(always=True)

    def _submit_heartbeat(self) -> None:
        """Have a heartbeat checked in the next batch, without waiting. If anything is amiss, a full check follows."""
        person, visit_key = self.person, self.channel_name if self.seated and self._is_visit_old else None
        # Someone who is seated by their private link needs no other right to see the club.
        club_id = None if person.linked and person.keys[-1] in self.seat_numbers else self.club_id
        basis = socket_access.AccessBasis(self.headers, self.user, self.session, person.linked, club_id)
        submitted_at = time.monotonic()

        def on_checked(outcome: asyncio.Future[int | None]) -> None:
            # If the batch failed, the full check meets the same error and reports it.
            stored_revision = None if outcome.exception() else outcome.result()
            if stored_revision is not None:
                self.renew_trust(submitted_at)
                self.checked_in_at = submitted_at if visit_key else self.checked_in_at
            if stored_revision is None or stored_revision > self.revision:
                self.channel_layer.post(self.channel_name, {"type": "heartbeat.amiss", "revision": stored_revision})
            if self._is_announcement_old:  # A batch's sockets all renew now, and so share one trip to Redis.
                self.channel_layer.post(self.channel_name, {"type": "presence.renew"})

        heartbeat = heartbeats.SocketHeartbeat(self.table_id, basis, visit_key)
        heartbeats.batcher.submit(heartbeat).add_done_callback(on_checked)

    async def heartbeat_amiss(self, message: dict[str, Any]) -> None:
        """Check fully, unless the only trouble was a broadcast that was still on its way and has now arrived."""
        if message["revision"] is None or message["revision"] > self.revision:
            try:
                await self._check_fully(self.revision)
            except Refusal as refusal:
                await self.refuse_and_close(refusal)

    async def _check_fully(self, known_revision: int | None) -> None:
        await self.check_access()
        await self._catch_up(known_revision)
        if self.seated:
            await run_in_thread(self._renew_visit)

    # Reading the table, and recording the visit

    async def _catch_up(self, known_revision: int | None) -> None:
        """Take any reserved seat. Send the table if the client lacks it, and the history if any was missed."""
        update, self.caught_up_as = None, self.person.keys
        if self.person and self.was_waiting and not self.is_settled:
            # One arrival can fail its whole batch, so each is then tried by itself, where only that one raises.
            with suppress(Exception):
                update = await _arrivals.submit((self, known_revision))
        table, history = update or await run_in_thread(self._read_table, known_revision)
        if table:
            await self.table_changed(table)
        if history:
            await self.send_json({"type": "history", **history})

    @staticmethod
    def _arrive_together(requests: list[tuple["TableConsumer", int | None]]) -> list[_Update]:
        """Check in the people who come to tables that are waiting for them, as a crowd does when a round starts."""
        arrivals = [seats.Arrival(each.table_id, each.person, each.channel_name, each.idle) for each, _ in requests]
        states = seats.arrive_together(arrivals)
        attendance.mark_watched([(state, arrival.person) for state, arrival in zip(states, arrivals, strict=True)])
        with_chat = sql.tables_with_chat({state.table.pk for state in states})
        for (consumer, _), state in zip(requests, states, strict=True):
            if state.seat_of(consumer.person):
                consumer.checked_in_at = time.monotonic()
        return [
            consumer._build_update(state, known_revision, may_have_chat=state.table.pk in with_chat)
            for (consumer, known_revision), state in zip(requests, states, strict=True)
        ]

    def _read_table(self, known_revision: int | None) -> _Update:
        state = read_state(self.table_id)
        is_unrecorded = state.table.is_waiting_for_people or self.checked_in_at == -math.inf
        if seats.find_reserved_seat(state, self.person) or (is_unrecorded and state.seat_of(self.person)):
            state = self._check_in()
        attendance.mark_watched([(state, self.person)])
        return self._build_update(state, known_revision)

    def _build_update(self, state: TableState, known_revision: int | None, may_have_chat: bool = True) -> _Update:
        table, seated = state.table, state.seat_of(self.person) is not None
        if table.revision == known_revision and seated == self.seated:
            return None, None
        if table.revision == self.revision:
            return frames.build_broadcast(state), None
        lines = chat.recent_lines(table, seated) if may_have_chat else []
        return frames.build_broadcast(state), replays.recent_history(state) | {"chat": lines}

    @property
    def _is_visit_old(self) -> bool:
        return time.monotonic() - self.checked_in_at > RENEW_SECONDS

    def _check_in(self) -> TableState:
        state = seats.arrive(self.table_id, self.person, self.channel_name, self.idle)
        if state.seat_of(self.person):
            self.checked_in_at = time.monotonic()
        return state

    def _renew_visit(self) -> None:
        """Record that the client is still connected, and release any time-out that was waiting to know."""
        self.checked_in_at = time.monotonic()
        if attendance.renew_visits([self.channel_name], is_idle=self.idle):
            self._check_in()
        if self.roll_call is not None:
            queue_task("games.time_out", self.table_id, self.roll_call, False)
            self.roll_call = None

    # Presence

    @property
    def _is_announcement_old(self) -> bool:
        return self.seated and time.monotonic() - self.announced_at > RENEW_SECONDS

    async def presence_renew(self, message: object = None) -> None:
        if self._is_announcement_old:
            await self._announce()

    async def _announce(self, asking: bool = False, leaving: bool = False) -> None:
        """Tell the table's sockets who is on this one. With `asking`, the seated ones announce themselves in return."""
        self.announced_at = time.monotonic()
        keys = self.person.keys if self.seated and not leaving else []
        message = {"type": "table.presence", "channel": self.channel_name, "keys": keys, "asking": asking}
        await self.channel_layer.group_send(frames.table_group(self.table_id), message)

    async def _send_presence(self, always: bool = False) -> None:
        before, self.connected = self.connected, self.presence.connected_seats(self.seat_numbers)
        if always or self.connected != before:
            await self.send_json({"type": "presence", "connected": self.connected})

    # Messages from the table's group

    async def table_changed(self, message: frames.TableBroadcast) -> None:
        await self.send_text(frames.render_frame(message, self.person))
        if message["revision"] < self.revision:
            return
        seated = not message["seats"].keys().isdisjoint(self.person.keys)
        sat_down = seated and not self.seated and self.revision >= 0
        if self.seated and not seated and self.is_duplicate:  # They must not stay to watch the deals that follow.
            await self.refuse_and_close(secrecy.StillSecret())
            return
        self.revision, self.snapshot, self.seated = message["revision"], message["snapshot"], seated
        self.is_settled = message["settled"] and (seated or not (self.user and message["claimable"]))
        if message["seats"] != self.seat_numbers:
            self.seat_numbers = message["seats"]
            await self._send_presence()
        if sat_down:
            await self._announce()
        if sat_down or (seated and not self.sends_heartbeats and self._is_visit_old):
            await run_in_thread(self._check_in)

    async def table_roll_call(self, message: dict[str, Any]) -> None:
        """Ask the client for a heartbeat. A client that never sends any counts as present while its socket is open."""
        if not self.seated:
            return
        self.roll_call = message["move"]
        if self.sends_heartbeats:
            await self.send_json({"type": "presence", "connected": self.connected, "roll_call": True})
        else:
            await run_in_thread(self._renew_visit)

    async def table_presence(self, message: dict[str, Any]) -> None:
        self.presence.record(message["channel"], message["keys"])
        await self._send_presence()
        if message["asking"] and self.seated and message["channel"] != self.channel_name:
            await self._announce()

    async def table_hint(self, message: dict[str, Any]) -> None:
        if message["for"] in self.person.keys:
            await self.send_json({"type": "hint", **message["hint"]})

    async def table_chat(self, message: dict[str, Any]) -> None:
        if message["line"]["seat"] is not None or not self.seated:
            await self.send_json({"type": "chat", **message["line"]})


_arrivals = Batcher(TableConsumer._arrive_together, threads.OPENING, interval=0)
