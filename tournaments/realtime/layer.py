"""The channel layers. Each adds `publish`, by which code outside the sockets' loop sends to a group."""

import asyncio
import time
from typing import Any

import redis
from channels.layers import InMemoryChannelLayer
from channels_redis.pubsub import RedisPubSubChannelLayer  # type: ignore[import-untyped]


class InProcessLayer(InMemoryChannelLayer):
    """The embedded server's: Channels' in-memory layer, made to work with worker threads.

    The original never wakes a receiver for a message sent from another thread, so `publish` hands
    each send to the sockets' loop. It also scans every socket on each message, where once a second will do.
    """

    #: The loop that the sockets run on, once there has been one.
    loop: asyncio.AbstractEventLoop | None = None
    _next_clean = 0.0

    async def new_channel(self, *args: Any, **kwargs: Any) -> str:
        self.loop = asyncio.get_running_loop()
        return await super().new_channel(*args, **kwargs)

    def publish(self, group: str, message: dict[str, Any]) -> None:
        if self.loop and self.loop.is_running():
            asyncio.run_coroutine_threadsafe(self.group_send(group, message), self.loop)

    def _clean_expired(self) -> None:
        if time.monotonic() >= self._next_clean:
            self._next_clean = time.monotonic() + 1
            super()._clean_expired()  # type: ignore[misc]


class RedisLayer(RedisPubSubChannelLayer):  # type: ignore[misc]
    """Publishes on the caller's own thread, which costs far less than handing the message to a loop."""

    def __init__(self, hosts: list[str], prefix: str) -> None:
        super().__init__(hosts=hosts, prefix=prefix)
        # Its pool is safe to share between threads, and starts afresh in a forked worker.
        self._publisher = redis.Redis.from_url(hosts[0], socket_connect_timeout=2, socket_timeout=2)
        self._groups_prefix = f"{prefix}__group__"

    def publish(self, group: str, message: dict[str, Any]) -> None:
        self._publisher.publish(self._groups_prefix + group, self.serialize(message))
