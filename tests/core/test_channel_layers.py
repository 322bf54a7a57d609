"""Tests of how broadcasts reach sockets, within a process and between processes."""

import asyncio

import pytest
import redis

from core import service_errors
from core.sockets import layers, redis_layer
from core.sockets.redis_layer import RedisLayer
from tests.support import services


@pytest.fixture
def server(tmp_path, monkeypatch):
    if "redis-server" in services.missing():
        pytest.skip("Redis is not installed")
    # Later tests would otherwise skip Redis because of the failures that these cause.
    monkeypatch.setattr(service_errors, "_failed_at", dict(service_errors._failed_at))
    running = services.Redis(tmp_path)
    running.start()
    yield running
    running.stop()


@pytest.fixture(params=["in one process", "through Redis"])
def ends(request):
    """Return a layer to send with and a layer to receive with."""
    if request.param == "in one process":
        return [layers.InProcessLayer()] * 2
    return [RedisLayer(request.getfixturevalue("server").url, "topic") for _ in range(2)]


def run(scene):
    """Run a coroutine, with a time limit that only stops a broken test from hanging."""
    return asyncio.run(asyncio.wait_for(scene, 60))


def test_a_burst_from_another_thread_reaches_each_member_in_order_and_nobody_else(ends):
    sender, receiver = ends
    burst = [{"type": "card", "number": number, "text": "J♠ \0"} for number in range(receiver.capacity - 1)]

    async def heard_by(channel):
        return [message async for message in until_the_end(channel)]

    async def until_the_end(channel):
        while (message := await receiver.receive(channel))["type"] != "end":
            yield message

    async def scene():
        with receiver.channel() as one, receiver.channel() as other, receiver.channel() as left:
            for channel in (one, other, left):
                await receiver.group_add("table", channel)
                await receiver.group_add("everyone", channel)
            await receiver.group_discard("table", left)
            await asyncio.to_thread(lambda: [sender.publish([("nobody", {}), ("table", each)]) for each in burst])
            await sender.group_send("everyone", {"type": "end"})
            return await asyncio.gather(*map(heard_by, (one, other, left)))

    assert run(scene()) == [burst, burst, []]
    assert receiver._mailboxes == receiver._members == receiver._groups_of == {}


def test_a_socket_that_has_stopped_reading_keeps_only_its_latest_messages():
    async def scene(layer):
        with layer.channel() as channel:
            for number in range(layer.capacity + 5):
                await layer.send(channel, {"number": number})
            return await layer.receive(channel)

    assert run(scene(layers.InProcessLayer())) == {"number": 5}


def test_groups_outlive_a_restart_of_redis_and_none_is_joined_meanwhile(server, monkeypatch, caplog):
    layer = RedisLayer(server.url, "topic")

    async def scene():
        with layer.channel() as channel:
            await layer.group_add("table", channel)
            server.kill()
            await asyncio.to_thread(services.eventually, lambda: "Cannot reach Redis" in caplog.text)
            with monkeypatch.context() as patch, pytest.raises(redis.TimeoutError):  # noqa: PT012
                patch.setattr(redis_layer, "_TIMEOUT_SECONDS", 0.1)
                await layer.group_add("another", channel)
            server.start()
            await layer.group_add("another", channel)
            await layer.group_send("table", {"type": "back"})
            return await layer.receive(channel)

    assert run(scene()) == {"type": "back"}
    assert {record.name for record in caplog.records} == {service_errors.__name__}


def test_a_subscription_that_hears_nothing_is_made_again(server, monkeypatch):
    monkeypatch.setattr(redis_layer, "_SILENT_SECONDS", 0.3)
    layer, client = RedisLayer(server.url, "topic"), redis.Redis.from_url(server.url)

    def subscriptions():
        return client.info("commandstats")["cmdstat_subscribe"]["calls"]

    async def scene():
        with layer.channel() as channel:
            await layer.group_add("table", channel)
            assert await asyncio.to_thread(services.eventually, lambda: subscriptions() > 1)

    with client:
        run(scene())
