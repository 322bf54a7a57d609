"""Tests of many sockets that do the same thing in the same instant."""

import asyncio
import json
import threading

from core.sockets import consumers, threads
from games.models import Move


def test_a_crowd_is_let_in_a_few_at_a_time_and_those_who_gave_up_cost_nothing(monkeypatch):
    opening, most_at_once, admitted = set(), 0, []

    class Slow(consumers.BaseConsumer):
        async def on_open(self):
            nonlocal most_at_once
            admitted.append(self.scope["path"])
            opening.add(self)
            most_at_once = max(most_at_once, len(opening))
            await asyncio.sleep(0)
            opening.remove(self)

    async def visit(number):
        messages = iter([{"type": "websocket.connect"}, {"type": "websocket.disconnect", "code": 1006}])

        async def receive():
            return next(messages)

        async def send(message):
            if number % 2:
                raise OSError("gone")

        await Slow()({"path": number, "headers": [(b"host", b"localhost")]}, receive, send)

    async def crowd():
        monkeypatch.setattr(consumers, "_opening", asyncio.Semaphore(consumers.OPENING_AT_ONCE))
        await asyncio.gather(*map(visit, range(120)))

    asyncio.run(crowd())
    assert (admitted, most_at_once) == (list(range(0, 120, 2)), consumers.OPENING_AT_ONCE)


def test_a_move_does_not_queue_behind_a_crowd_that_occupies_every_other_thread(two_people, table_socket):
    async def start_crowd():
        return asyncio.gather(*(threads.run_in_thread(release.wait, 60) for _ in range(20)))

    (table, to_act, _), release = two_people, threading.Event()
    with table_socket(table, to_act) as socket:
        crowd = socket.run(start_crowd())
        assert socket.refusal(json.dumps({"type": "move", "move": 1, "action": "beg"})) is None
        assert (Move.objects.count(), crowd.done()) == (2, False)
        release.set()
