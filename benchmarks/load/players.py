"""Simulates players, who send what a browser would: moves, `ready` after each hand, and heartbeats."""

import asyncio
import random
import time
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pydantic_core import from_json, to_json

from benchmarks.load.client_socket import ClientSocket

HEARTBEAT_SECONDS = 15
#: A move that has not reached every seat this long after the last was due is lost.
PATIENCE_SECONDS = 30


@dataclass
class MoveLog:
    sent: int = 0
    #: The milliseconds from when each move was due until it had reached every seat.
    delays: list[float] = field(default_factory=list)
    frame_sizes: list[int] = field(default_factory=list)
    seconds: float = 0

    @property
    def lost(self) -> int:
        return self.sent - len(self.delays)

    def percentile(self, share: float) -> float:
        return sorted(self.delays)[int(share * (len(self.delays) - 1))] if self.delays else 1000 * PATIENCE_SECONDS


@dataclass
class PendingMove:
    """A move that has been sent and has not yet reached every seat."""

    number: int
    due: float
    log: MoveLog
    unaware: set[int]


class TableClient:
    def __init__(self, room: "Room", code: str, seats: int) -> None:
        self.room, self.code = room, code
        self.sockets: dict[int, ClientSocket] = {}
        self.frames: list[dict[str, Any]] = [{"revision": -1, "move": 0}] * seats
        self.pending: PendingMove | None = None
        #: The last move number that was answered, or offered for an answer.
        self.answered = 0
        self.can_move = asyncio.Event()

    def receive(self, seat: int, text: bytes) -> None:
        frame = from_json(text)
        if frame["type"] == "table":
            self._see(seat, frame, len(text))
        elif frame["type"] == "refused":
            self.room.troubles.append(frame["reason"])

    async def send_heartbeats(self, seat: int) -> None:
        await asyncio.sleep(random.uniform(0, HEARTBEAT_SECONDS))
        while True:
            self._send(seat, type="sync", revision=self.frames[seat]["revision"])
            await asyncio.sleep(HEARTBEAT_SECONDS)

    def move(self, due: float, log: MoveLog) -> None:
        self.can_move.clear()
        seat = self.frames[0]["to_act"]
        frame = self.frames[seat]
        self.pending = PendingMove(frame["move"] + 1, due, log, set(self.sockets))
        log.sent += 1
        self._send(seat, type="move", move=frame["move"], action=random.choice(frame["you"]["legal"]))

    def _see(self, seat: int, frame: dict[str, Any], size: int) -> None:
        before, pending = self.frames[seat], self.pending
        # Only a move's own broadcast has its events, so a move that a heartbeat repaired still counts as lost.
        if pending and frame["move"] == pending.number and frame["events"]:
            pending.unaware.discard(seat)
            pending.log.frame_sizes.append(size)
            if not pending.unaware:
                pending.log.delays.append(1000 * (time.perf_counter() - pending.due))
                self.pending = None
        if frame["revision"] > before["revision"]:
            self.frames[seat] = frame
            if _is_counting(frame) and not (_is_counting(before) and before["move"] == frame["move"]):
                self.room.start(self._read_the_count(seat, frame["move"]))
        move = frame["move"]
        in_step = all(each["move"] == move and each.get("to_act") is not None for each in self.frames)
        if in_step and move > self.answered and not self.pending:
            self.answered = move
            self.can_move.set()
            self.room.waiting.put_nowait(self)

    async def _read_the_count(self, seat: int, move: int) -> None:
        await asyncio.sleep(random.uniform(0, self.room.reading_seconds))
        self._send(seat, type="ready", move=move)

    def _send(self, seat: int, **message: object) -> None:
        self.sockets[seat].send(to_json(message))


def _is_counting(frame: dict[str, Any]) -> bool:
    return frame["move"] > 0 and frame["state"] == "playing" and frame["to_act"] is None


class Room:
    """All the clients of a run. A table's seats are shared out among the servers, so each move crosses between them."""

    def __init__(self, urls: Sequence[str], heartbeats: bool = True) -> None:
        self.urls, self.heartbeats, self.reading_seconds = urls, heartbeats, 0.0
        self.tables: list[TableClient] = []
        #: The tables where someone could move, with the longest wait first.
        self.waiting: asyncio.Queue[TableClient] = asyncio.Queue()
        self.troubles: list[str] = []
        self._sockets: list[ClientSocket] = []
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for socket in self._sockets:
            socket.hang_up()

    async def connect(self, url: str, path: str, receive: Callable[[bytes], None], session: str = "") -> ClientSocket:
        socket = ClientSocket(url, path, receive, self.troubles.append)
        await socket.open(f"sessionid={session}")
        self._sockets.append(socket)
        return socket

    async def seat(self, code: str, sessions: Sequence[str]) -> None:
        """Connect all of a table's players at once, and wait until they have their cards."""
        self.tables.append(table := TableClient(self, code, len(sessions)))

        async def sit(seat: int, session: str) -> None:
            url = self.urls[seat % len(self.urls)]
            table.sockets[seat] = await self.connect(url, f"/ws/tables/{code}", partial(table.receive, seat), session)
            if self.heartbeats:
                self.start(table.send_heartbeats(seat))

        await asyncio.gather(*(sit(seat, session) for seat, session in enumerate(sessions)))
        await table.can_move.wait()

    async def scatter(self, tables: Sequence[TableClient], most: int) -> MoveLog:
        """Play these tables on by up to `most` moves each, a few at a time, so that hands do not all end together."""
        log, few, self.reading_seconds = MoveLog(), asyncio.Semaphore(8), 0

        async def play_on(table: TableClient) -> None:
            async with few:
                with suppress(TimeoutError):
                    for _ in range(random.randint(0, most)):
                        table.move(time.perf_counter(), log)
                        await asyncio.wait_for(table.can_move.wait(), PATIENCE_SECONDS)

        await asyncio.gather(*map(play_on, tables))
        self.waiting = asyncio.Queue()
        for table in self.tables:
            if table.can_move.is_set():
                self.waiting.put_nowait(table)
        return log

    async def play(self, moves: int, seconds: float) -> MoveLog:
        """Moves fall due at random moments that do not wait for the site, so a stall counts against all it delays."""
        # Everyone reads the count for up to as long as a turn takes.
        log, self.reading_seconds = MoveLog(), len(self.tables) * seconds / moves
        started = time.perf_counter()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds + PATIENCE_SECONDS):
                for due in sorted(started + random.uniform(0, seconds) for _ in range(moves)):
                    await asyncio.sleep(due - time.perf_counter())
                    (await self.waiting.get()).move(due, log)
                while log.lost:
                    await asyncio.sleep(0.01)
        log.seconds = max(seconds, time.perf_counter() - started)
        return log
