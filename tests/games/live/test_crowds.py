"""Many sockets that do the same thing in the same instant."""

import asyncio

from games.live import consumers as table_sockets
from tournaments.accounts import consumers


def test_a_crowd_is_let_in_a_few_at_a_time_and_those_who_gave_up_cost_nothing(monkeypatch):
    opening, most_at_once, admitted = set(), 0, []

    class Slow(consumers.AuthenticatedConsumer):
        def _admit(self, network):
            admitted.append(self.scope["path"])
            return frozenset()

        async def opened(self):
            nonlocal most_at_once
            opening.add(self)
            most_at_once = max(most_at_once, len(opening))
            await asyncio.sleep(0)
            opening.remove(self)

    async def here(function, *arguments):
        return function(*arguments)

    async def visit(number):
        heard = iter([{"type": "websocket.connect"}, {"type": "websocket.disconnect", "code": 1006}])

        async def receive():
            return next(heard)

        async def send(message):
            if number % 2:
                raise OSError("gone")

        await Slow()({"path": number, "headers": [(b"host", b"localhost")]}, receive, send)

    async def crowd():
        monkeypatch.setattr(consumers, "_doorway", asyncio.Semaphore(consumers.OPENING_AT_ONCE))
        await asyncio.gather(*map(visit, range(40)))

    monkeypatch.setattr(consumers, "run_in_thread", here)
    asyncio.run(crowd())
    assert (admitted, most_at_once) == (list(range(0, 40, 2)), consumers.OPENING_AT_ONCE)


def test_a_move_does_not_queue_behind_a_crowd_that_asks_for_the_next_deal(monkeypatch):
    handled = []

    async def in_turn(function, message):
        handled.append(message.type)
        await asyncio.sleep(0)

    async def crowd():
        said = ['{"type": "ready", "move": 26}'] * 20 + ['{"type": "move", "move": 3, "action": "stand"}']
        await asyncio.gather(*(table_sockets.TableConsumer().heard(text) for text in said))

    monkeypatch.setattr(table_sockets, "run_in_thread", in_turn)
    asyncio.run(crowd())
    assert handled == ["ready", "move", *["ready"] * 19]
