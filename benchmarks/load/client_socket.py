"""A cheap WebSocket client with no task of its own. Thousands of these share the processor with the site."""

import asyncio
from collections.abc import Callable

from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.typing import Origin
from websockets.uri import parse_uri


class ClientSocket(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(
        self, site: str, path: str, on_message: Callable[[bytes], None], on_close: Callable[[str], None]
    ) -> None:
        self._on_message, self._on_close = on_message, on_close
        self._protocol = ClientProtocol(parse_uri(site.replace("http", "ws") + path), origin=Origin(site))

    async def open(self, cookie: str) -> None:
        address, request = self._protocol.uri, self._protocol.connect()
        self.transport, _ = await asyncio.get_running_loop().create_connection(lambda: self, address.host, address.port)
        request.headers["Cookie"] = cookie
        self._protocol.send_request(request)
        self._flush()

    def send(self, text: bytes) -> None:
        if self._protocol.state is State.OPEN:
            self._protocol.send_text(text)
            self._flush()

    def hang_up(self) -> None:
        self._on_close = lambda _: None
        self.transport.abort()

    def data_received(self, data: bytes) -> None:
        self._protocol.receive_data(data)
        self._flush()
        for event in self._protocol.events_received():
            if isinstance(event, Frame) and event.opcode is Opcode.TEXT:
                self._on_message(bytes(event.data))

    def connection_lost(self, error: Exception | None) -> None:
        self._protocol.receive_eof()
        self._on_close(f"A socket closed with code {self._protocol.close_code}.")

    def _flush(self) -> None:
        for data in self._protocol.data_to_send():
            self.transport.write(data)
