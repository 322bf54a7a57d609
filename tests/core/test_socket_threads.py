"""Tests of the thread pools that consumers use, and of batching their work."""

import asyncio
import threading

import pytest
from django.db import connection

from core.sockets import threads
from core.sockets.batching import Batcher


@pytest.fixture
def pool():
    yield (pool := threads.DatabasePool(2))
    pool.close()


def test_a_slow_call_holds_up_no_other(pool):
    release = threading.Event()

    async def scene():
        slow = asyncio.create_task(pool.run(release.wait, 60))
        quick = await asyncio.gather(*(pool.run(abs, -number) for number in range(20)))
        release.set()
        return await slow, quick

    assert asyncio.run(scene()) == (True, list(range(20)))


@pytest.mark.usefixtures("transactional_db")
def test_a_thread_keeps_its_connection_until_it_fails_or_the_pool_closes():
    def use_connection(fail=False):
        connection.ensure_connection()
        connection.errors_occurred = fail
        return connection.connection

    async def scene():
        return [await pool.run(use_connection, fail) for fail in (False, True, False)]

    pool = threads.DatabasePool(1)
    first, second, third = asyncio.run(scene())
    pool.close()
    assert (first is second, second is third) == (True, False)
    with pytest.raises(connection.Database.Error, match="closed"):
        third.execute("SELECT 1")


def test_items_that_arrive_during_a_batch_form_the_next_and_a_failure_reaches_only_its_own_batch(pool):
    batches, started, release = [], threading.Event(), threading.Event()

    def invert(numbers):
        batches.append(numbers)
        started.set()
        release.wait(60)
        return [1 / number for number in numbers]

    async def scene():
        batcher = Batcher(invert, pool, interval=0)
        failing = [batcher.submit(1), batcher.submit(0)]
        await asyncio.to_thread(started.wait, 60)
        given_up, *later = (batcher.submit(number) for number in (5, 2, 4))
        given_up.cancel()
        release.set()
        return await asyncio.gather(*failing, *later, return_exceptions=True)

    one, zero, *later = asyncio.run(scene())
    assert (type(one), type(zero), later) == (ZeroDivisionError, ZeroDivisionError, [0.5, 0.25])
    assert batches == [[1, 0], [5, 2, 4]]


def test_a_lone_item_goes_at_once_and_one_soon_after_waits_until_there_are_enough(pool):
    async def scene():
        batcher = Batcher(lambda items: [items] * len(items), pool, interval=3600, enough=3)
        lone, second = await batcher.submit("a"), batcher.submit("b")
        await pool.run(lambda: None)
        assert not second.done()
        batcher.submit("c")
        return lone, await batcher.submit("d")

    assert asyncio.run(asyncio.wait_for(scene(), 60)) == (["a"], ["b", "c", "d"])


def test_an_item_waits_no_longer_than_the_interval_and_the_next_does_not_wait_in_vain_again(pool, monkeypatch):
    async def scene():
        batcher, loop, waits = Batcher(list, pool, interval=3600, enough=3), asyncio.get_running_loop(), []
        monkeypatch.setattr(loop, "call_later", lambda delay, wake: waits.append(delay) or loop.call_soon(wake))
        return [(await batcher.submit(item), len(waits)) for item in "abc"], waits

    assert asyncio.run(scene()) == ([("a", 0), ("b", 1), ("c", 1)], [3600])
