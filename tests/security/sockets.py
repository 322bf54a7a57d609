"""Sockets on the site's own ASGI application, in this process and on the test's database."""

import asyncio
import json
from contextlib import contextmanager

from asgiref.testing import ApplicationCommunicator

from allfours.asgi import application


class InProcessSocket:
    """A socket whose consumer runs only during these methods, which raise any exception that the consumer raises."""

    def __init__(self, runner, address, headers):
        path, _, query = address.partition("?")
        headers = [(name.lower().encode(), value.encode()) for name, value in {"Host": "localhost", **headers}.items()]
        scope = {"type": "websocket", "path": path, "query_string": query.encode(), "headers": headers}
        self.run, self.socket = runner.run, ApplicationCommunicator(application, scope | {"client": ("127.0.0.1", 1)})
        self.run(self.socket.send_input({"type": "websocket.connect"}))
        assert self.run(self.socket.receive_output(60))["type"] == "websocket.accept"

    def send(self, message):
        payload = {"bytes": message} if isinstance(message, bytes) else {"text": message}
        self.run(self.socket.send_input({"type": "websocket.receive", **payload}))

    def frame(self):
        event = self.run(self.socket.receive_output(60))
        return json.loads(event["text"]) if "text" in event else {"type": "closed", "code": event["code"]}

    def refusal(self, message):
        """Send a message, and return the reason that it is refused, or None.

        An accepted message may get no reply, so an invalid one follows it, and that one's refusal marks the end.
        """
        self.send(message)
        self.send('{"type": "sync", "the end": 0}')
        reasons = []
        while "the end" not in (frame := self.frame()).get("reason", ""):
            assert frame["type"] != "closed", reasons
            reasons += [frame["reason"]] if frame["type"] == "refused" else []
        return reasons[0] if reasons else None


@contextmanager
def open_in_process(address, client=None, **headers):
    """Open a socket. Given a test client, send the client's cookies and an origin, as a page of the site would."""
    if client:
        cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items())
        headers |= {"Origin": "http://localhost", "Cookie": cookies}
    with asyncio.Runner() as runner:
        wire = InProcessSocket(runner, address, headers)
        yield wire
        wire.run(wire.socket.send_input({"type": "websocket.disconnect", "code": 1000}))
        wire.run(wire.socket.wait(60))
