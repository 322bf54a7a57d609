"""The channel layer of the embedded server."""

import asyncio
import time
from typing import Any

from channels.layers import InMemoryChannelLayer


class InProcessLayer(InMemoryChannelLayer):
    """Channels' in-memory layer, made to work with worker threads.

    The original never wakes a receiver for a message sent from another thread, so `publish` hands
    each send to `loop`. It also scans every socket on each message, where once a second will do.
    """

    #: The loop that the sockets run on, once there has been one.
    loop: asyncio.AbstractEventLoop | None = None
    _next_clean = 0.0

    async def new_channel(self, *args: Any, **kwargs: Any) -> str:
        self.loop = asyncio.get_running_loop()
        return await super().new_channel(*args, **kwargs)

    def _clean_expired(self) -> None:
        if time.monotonic() >= self._next_clean:
            self._next_clean = time.monotonic() + 1
            super()._clean_expired()  # type: ignore[misc]
