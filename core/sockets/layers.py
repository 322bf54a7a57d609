"""The site's two channel layers. A channel is a mailbox in one process; only group messages cross processes.

Channels' own in-memory layer never wakes a receiver for a message from another thread. The layers of channels-redis
either drop broadcasts in a burst, or subscribe and decode once for every socket, which costs as much as a move.
"""

import asyncio
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

import msgpack  # type: ignore[import-untyped]
import redis.asyncio
from channels.layers import BaseChannelLayer, get_channel_layer

from core import service_errors
from core.sockets import threads
from core.sockets.batching import Batcher

#: All the receivers of a message share one dictionary, so they must not change it.
Message: TypeAlias = dict[str, Any]
#: A group's name, and a message for it.
Broadcast: TypeAlias = tuple[str, Message]

_TIMEOUT_SECONDS = 2
_RETRY_SECONDS = 0.5
#: Each web process sends itself a heartbeat every few seconds, so a subscription that is silent this long is dead.
_SILENT_SECONDS = 10


class InProcessLayer(BaseChannelLayer):
    """The layer of the embedded server. Only `publish` may be called from outside the event loop."""

    extensions = ["groups"]

    def __init__(self) -> None:
        super().__init__()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._mailboxes: dict[str, asyncio.Queue[Message]] = {}
        self._members: dict[str, set[str]] = {}
        self._groups_of: dict[str, set[str]] = {}

    @contextmanager
    def channel(self) -> Iterator[str]:
        """Create a channel and yield its name. It leaves its groups and is deleted when the block ends."""
        self._loop, name = asyncio.get_running_loop(), uuid.uuid4().hex
        self._mailboxes[name], self._groups_of[name] = asyncio.Queue(), set()
        try:
            yield name
        finally:
            for group in self._groups_of.pop(name):
                self._leave(group, name)
            del self._mailboxes[name]

    async def send(self, channel: str, message: Message) -> None:
        self.post(channel, message)

    async def receive(self, channel: str) -> Message:
        return await self._mailboxes[channel].get()

    async def group_add(self, group: str, channel: str) -> None:
        self._groups_of[channel].add(group)
        self._members.setdefault(group, set()).add(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        if group in self._groups_of[channel]:
            self._groups_of[channel].remove(group)
            self._leave(group, channel)

    async def group_send(self, group: str, message: Message) -> None:
        self._deliver([(group, message)])

    def publish(self, broadcasts: Sequence[Broadcast]) -> None:
        """Send messages to their groups, from any thread."""
        if self._loop:
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._deliver, broadcasts)

    def _deliver(self, broadcasts: Iterable[Broadcast]) -> None:
        for group, message in broadcasts:
            for channel in self._members.get(group, ()):
                self.post(channel, message)

    def post(self, channel: str, message: Message) -> None:
        """Add a message to a channel's mailbox, unless the channel has closed.

        A full mailbox drops its oldest message, so that a stalled client delays nobody else.
        """
        if (mailbox := self._mailboxes.get(channel)) is None:
            return
        if mailbox.qsize() >= self.capacity:
            mailbox.get_nowait()
        mailbox.put_nowait(message)

    def _leave(self, group: str, channel: str) -> None:
        self._members[group].remove(channel)
        if not self._members[group]:
            del self._members[group]


class RedisLayer(InProcessLayer):
    """The layer for several processes. Each has one subscription, and decodes only its own groups' messages."""

    def __init__(self, url: str, topic: str) -> None:
        super().__init__()
        self._url, self._topic = url, topic
        # This client's pool is safe to share between threads, and starts afresh in a forked worker.
        self._publisher = redis.Redis.from_url(
            url, socket_connect_timeout=_TIMEOUT_SECONDS, socket_timeout=_TIMEOUT_SECONDS
        )
        self._sender = Batcher(self._publish_batch, threads.GENERAL, interval=0)
        self._listening: asyncio.Task[None] | None = None
        self._subscribed = asyncio.Event()

    async def group_add(self, group: str, channel: str) -> None:
        """Add a channel to a group, first waiting for the subscription so that no later message is missed."""
        if self._listening is None or self._listening.done():
            self._subscribed = asyncio.Event()
            self._listening = asyncio.create_task(self._keep_listening())
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                await self._subscribed.wait()
        except TimeoutError as error:
            raise redis.TimeoutError("There is no subscription to broadcasts.") from error
        await super().group_add(group, channel)

    async def group_send(self, group: str, message: Message) -> None:
        await self._sender.submit((group, message))

    def publish(self, broadcasts: Sequence[Broadcast]) -> None:
        # Each message is packed by itself, so that a process with no socket in its group need not unpack it.
        packed = [(group, msgpack.packb(message)) for group, message in broadcasts]
        self._publisher.publish(self._topic, msgpack.packb(packed))

    def _publish_batch(self, broadcasts: list[Broadcast]) -> list[None]:
        self.publish(broadcasts)
        return [None] * len(broadcasts)

    async def _keep_listening(self) -> None:
        # The Redis client can swallow a cancellation that arrives just as its connection fails.
        while (task := asyncio.current_task()) and not task.cancelling():
            try:
                with service_errors.suppress_service_errors():
                    await self._listen()
            finally:
                self._subscribed.clear()
            await asyncio.sleep(_RETRY_SECONDS)

    async def _listen(self) -> None:
        client = redis.asyncio.Redis.from_url(self._url, socket_connect_timeout=_TIMEOUT_SECONDS)
        async with client, client.pubsub() as subscription:
            await subscription.subscribe(self._topic)
            while event := await subscription.get_message(timeout=_SILENT_SECONDS):
                if event["type"] == "subscribe":
                    self._subscribed.set()
                    continue
                wanted = (each for each in msgpack.unpackb(event["data"]) if each[0] in self._members)
                self._deliver((group, msgpack.unpackb(packed)) for group, packed in wanted)


def get_layer() -> InProcessLayer:
    layer = get_channel_layer()
    assert isinstance(layer, InProcessLayer)
    return layer
