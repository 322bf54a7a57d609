"""The channel layer for several processes.

The layers of channels-redis either drop broadcasts in a burst, or subscribe and decode once for every socket, which
costs as much as a move.
"""

import asyncio
from collections.abc import Sequence

import msgpack  # type: ignore[import-untyped]
import redis.asyncio

from core import service_errors
from core.sockets import threads
from core.sockets.batching import Batcher
from core.sockets.layers import Broadcast, InProcessLayer, Message

_TIMEOUT_SECONDS = 2
_RETRY_SECONDS = 0.5
#: Each web process sends itself a heartbeat every few seconds, so a subscription that is silent this long is dead.
_SILENT_SECONDS = 10


class RedisLayer(InProcessLayer):
    """Each process has one subscription, and decodes only its own groups' messages."""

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
        """Deliver broadcasts until the subscription falls silent. A bare connection reads faster than a `PubSub`."""
        pool = redis.asyncio.ConnectionPool.from_url(
            self._url, protocol=2, socket_connect_timeout=_TIMEOUT_SECONDS, socket_timeout=_SILENT_SECONDS
        )
        connection = pool.make_connection()  # type: ignore[no-untyped-call]
        try:
            await connection.send_command("SUBSCRIBE", self._topic)
            while event := await connection.read_response(timeout=_SILENT_SECONDS, push_request=True):
                kind, _, data = event
                if kind == b"subscribe":
                    self._subscribed.set()
                    continue
                wanted = (each for each in msgpack.unpackb(data) if each[0] in self._members)
                self._deliver((group, msgpack.unpackb(packed)) for group, packed in wanted)
        finally:
            await connection.disconnect(nowait=True)
