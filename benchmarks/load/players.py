"""People at tables, who send what a browser would: moves, `ready` after each hand, and heartbeats."""

import asyncio
import random
import time
from collections.abc import Coroutine, Sequence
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
class Tally:
    sent: int = 0
    #: Of each move that reached every seat, in milliseconds from when it was due.
    delays: list[float] = field(default_factory=list)
    frame_sizes: list[int] = field(default_factory=list)
    seconds: float = 0

    @property
    def lost(self) -> int:
        return self.sent - len(self.delays)

    def percentile(self, share: float) -> float:
        return sorted(self.delays)[int(share * (len(self.delays) - 1))] if self.delays else 1000 * PATIENCE_SECONDS


@dataclass
class Flight:
    """A move on its way."""

    number: int
    due: float
    tally: Tally
    unaware: set[int]


class Table:
    def __init__(self, room: "Room", seats: int) -> None:
        self.room = room
        self.sockets: dict[int, ClientSocket] = {}
        self.frames: list[dict[str, Any]] = [{"revision": -1, "move": 0}] * seats
        self.flight: Flight | None = None
        #: The last move number that was answered, or offered for an answer.
        self.answered = 0
        self.can_move = asyncio.Event()

    def hear(self, seat: int, text: bytes) -> None:
        frame = from_json(text)
        if frame["type"] == "table":
            self._see(seat, frame, len(text))
        elif frame["type"] == "refused":
            self.room.troubles.append(frame["reason"])

    async def beat(self, seat: int) -> None:
        await asyncio.sleep(random.uniform(0, HEARTBEAT_SECONDS))
        while True:
            self._send(seat, type="sync", revision=self.frames[seat]["revision"])
            await asyncio.sleep(HEARTBEAT_SECONDS)

    def move(self, due: float, tally: Tally) -> None:
        self.can_move.clear()
        seat = self.frames[0]["to_act"]
        frame = self.frames[seat]
        self.flight = Flight(frame["move"] + 1, due, tally, set(self.sockets))
        tally.sent += 1
        self._send(seat, type="move", move=frame["move"], action=random.choice(frame["you"]["legal"]))

    def _see(self, seat: int, frame: dict[str, Any], size: int) -> None:
        before, flight = self.frames[seat], self.flight
        # Only a move's own broadcast has its events, so one that a heartbeat made good still counts as lost.
        if flight and frame["move"] == flight.number and frame["events"]:
            flight.unaware.discard(seat)
            flight.tally.frame_sizes.append(size)
            if not flight.unaware:
                flight.tally.delays.append(1000 * (time.perf_counter() - flight.due))
                self.flight = None
        if frame["revision"] > before["revision"]:
            self.frames[seat] = frame
            if _is_counting(frame) and not (_is_counting(before) and before["move"] == frame["move"]):
                self.room.start(self._read_the_count(seat, frame["move"]))
        move = frame["move"]
        in_step = all(each["move"] == move and each.get("to_act") is not None for each in self.frames)
        if in_step and move > self.answered and not self.flight:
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
    """Every table of a run. A table's seats are shared out among the servers, so each move crosses between them."""

    def __init__(self, urls: Sequence[str], heartbeats: bool = True) -> None:
        self.urls, self.heartbeats, self.reading_seconds = urls, heartbeats, 0.0
        self.tables: list[Table] = []
        #: Those where someone could move, the longest wait first.
        self.waiting: asyncio.Queue[Table] = asyncio.Queue()
        self.troubles: list[str] = []
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for table in self.tables:
            for socket in table.sockets.values():
                socket.hang_up()

    async def seat(self, code: str, sessions: Sequence[str]) -> None:
        """Everyone sits down at once. It returns when all have their cards."""
        self.tables.append(table := Table(self, len(sessions)))

        async def sit(seat: int, session: str) -> None:
            url = self.urls[seat % len(self.urls)]
            line = ClientSocket(url, f"/ws/tables/{code}", partial(table.hear, seat), self.troubles.append)
            await line.open(f"sessionid={session}")
            table.sockets[seat] = line
            if self.heartbeats:
                self.start(table.beat(seat))

        await asyncio.gather(*(sit(seat, session) for seat, session in enumerate(sessions)))
        await table.can_move.wait()

    async def scatter(self, tables: Sequence[Table], most: int) -> Tally:
        """Play these tables on by up to `most` moves each, a few at a time, so that hands do not all end together."""
        tally, few, self.reading_seconds = Tally(), asyncio.Semaphore(8), 0

        async def play_on(table: Table) -> None:
            async with few:
                with suppress(TimeoutError):
                    for _ in range(random.randint(0, most)):
                        table.move(time.perf_counter(), tally)
                        await asyncio.wait_for(table.can_move.wait(), PATIENCE_SECONDS)

        await asyncio.gather(*map(play_on, tables))
        self.waiting = asyncio.Queue()
        for table in self.tables:
            if table.can_move.is_set():
                self.waiting.put_nowait(table)
        return tally

    async def play(self, moves: int, seconds: float) -> Tally:
        """Moves fall due at random moments that do not wait for the site, so a stall counts against all it delays."""
        # Everyone reads the count for up to as long as a turn takes.
        tally, self.reading_seconds = Tally(), len(self.tables) * seconds / moves
        started = time.perf_counter()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds + PATIENCE_SECONDS):
                for due in sorted(started + random.uniform(0, seconds) for _ in range(moves)):
                    await asyncio.sleep(due - time.perf_counter())
                    (await self.waiting.get()).move(due, tally)
                while tally.lost:
                    await asyncio.sleep(0.01)
        tally.seconds = max(seconds, time.perf_counter() - started)
        return tally
