"""The task broker of the embedded server."""

from typing import Any

from kombu.transport import memory

#: How long a worker with nothing to do waits before it looks at its stop flag.
_WAIT_SECONDS = 1


class Channel(memory.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        return self._queue_for(queue).get(timeout=_WAIT_SECONDS)


class Transport(memory.Transport):
    """Kombu's in-memory transport, made to sleep until a task comes. So each worker must have just one queue.

    The original polls, which either delays every task or keeps an idle processor busy.
    """

    Channel = Channel
    polling_interval = 0.001
