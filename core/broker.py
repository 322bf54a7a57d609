"""The in-memory task broker of the embedded server."""

from typing import Any

from kombu.transport import memory

#: An idle worker checks whether it has been asked to stop this often.
_WAIT_SECONDS = 1


class Channel(memory.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        return self._queue_for(queue).get(timeout=_WAIT_SECONDS)


class Transport(memory.Transport):
    """Kombu's in-memory transport, changed to block until a task comes. Each worker must therefore have one queue.

    The original polls, which either delays every task or keeps an idle processor busy.
    """

    Channel = Channel
    polling_interval = 0.001
