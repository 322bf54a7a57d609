"""The channel layer of one process. A channel is a mailbox in that process; only group messages can leave it.

Channels' own in-memory layer never wakes a receiver for a message from another thread.
"""

import asyncio
import uuid
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

from channels.layers import BaseChannelLayer, get_channel_layer

#: All the receivers of a message share one dictionary, so they must not change it.
Message: TypeAlias = dict[str, Any]
#: A group's name, and a message for it.
Broadcast: TypeAlias = tuple[str, Message]


class _Mailbox:
    """A queue for one reader that drops its oldest message when full, so that a stalled client delays nobody else.

    Every socket has one, and an `asyncio.Queue` is four times the size.
    """

    __slots__ = ("_arrival", "_messages")

    def __init__(self, capacity: int) -> None:
        self._messages: deque[Message] = deque(maxlen=capacity)
        self._arrival: asyncio.Future[None] | None = None

    def put(self, message: Message) -> None:
        self._messages.append(message)
        if self._arrival and not self._arrival.done():
            self._arrival.set_result(None)

    async def get(self) -> Message:
        if not self._messages:
            self._arrival = asyncio.get_running_loop().create_future()
            await self._arrival
        return self._messages.popleft()


class InProcessLayer(BaseChannelLayer):
    """The layer of the embedded server. Only `publish` may be called from outside the event loop."""

    extensions = ["groups"]

    def __init__(self) -> None:
        super().__init__()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._mailboxes: dict[str, _Mailbox] = {}
        self._members: dict[str, set[str]] = {}
        self._groups_of: dict[str, set[str]] = {}

    @contextmanager
    def channel(self) -> Iterator[str]:
        """Create a channel and yield its name. It leaves its groups and is deleted when the block ends."""
        self._loop, name = asyncio.get_running_loop(), uuid.uuid4().hex
        self._mailboxes[name], self._groups_of[name] = _Mailbox(self.capacity), set()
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
        """Add a message to a channel's mailbox, unless the channel has closed."""
        if mailbox := self._mailboxes.get(channel):
            mailbox.put(message)

    def _leave(self, group: str, channel: str) -> None:
        self._members[group].remove(channel)
        if not self._members[group]:
            del self._members[group]


def get_layer() -> InProcessLayer:
    layer = get_channel_layer()
    assert isinstance(layer, InProcessLayer)
    return layer
