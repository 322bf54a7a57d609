"""People who keep trying through an outage, as a browser does, and remember what the site told them."""

import json
import re
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime

import httpx
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

#: Shorter than a browser's, only to save the suite's time.
HEARTBEAT_SECONDS, PAUSE_SECONDS = 2, 0.3


class Client(threading.Thread):
    def __init__(self, url, **headers):
        super().__init__(daemon=True)
        self.url, self.error, self.done = url, None, threading.Event()
        self.http = httpx.Client(base_url=url, headers=headers, timeout=60, verify=False)

    def run(self):
        try:
            while not self.done.wait(PAUSE_SECONDS):
                with suppress(httpx.TransportError, WebSocketException, OSError):
                    self.attempt()
        except BaseException as error:
            self.error = error

    def finish(self):
        self.done.set()
        if self.is_alive():
            self.join(90)
        self.http.close()


class Scorer(Client):
    """Enters one paper friendly after another. Each has a time of its own, to be known by."""

    def __init__(self, url, token, slug, players):
        super().__init__(url, Authorization=f"Bearer {token}")
        self.route, self.sides = f"/api/v1/clubs/{slug}/results", [[player] for player in players]
        #: The status of each, or None if no answer came.
        self.answers = {}

    def attempt(self):
        now = datetime.now(UTC)
        self.answers[now] = None
        body = {"sides": self.sides, "games": [2, len(self.answers) % 4], "played_at": now.isoformat()}
        self.answers[now] = self.http.post(self.route, json=body).status_code
        self.done.wait(0.5)


class Player(Client):
    """Finds each of their tables by their private link, and plays there. They know one web process and no other."""

    def __init__(self, url, link, thinks_after=None, comes_with=None):
        super().__init__(url)
        self.link, self.thinks_after, self.comes_with = link, thinks_after, comes_with
        #: Set when they stop to think, with their clock running, until they are told to go on.
        self.thinking, self.go_on = threading.Event(), threading.Event()
        #: By table and move number: the frames shown to them, and the actions that they sent.
        self.shown, self.sent = {}, {}
        self.frame, self.frame_at, self.called = None, None, threading.Event()

    def attempt(self):
        if self.comes_with and not self.comes_with.called.wait(1):
            return
        page = self.http.get(self.link)
        assert page.status_code in (200, 503), page.status_code
        if found := re.search(r'href="/tables/(\w+)/"', page.text):
            self.called.set()
            self.play(found[1])
        else:
            self.done.wait(0.5)

    def play(self, code):
        address = f"{self.url.replace('http', 'ws')}/ws/tables/{code}"
        cookie = {"Cookie": f"sessionid={self.http.cookies['sessionid']}"}
        with connect(address, origin=self.url, additional_headers=cookie, proxy=None, open_timeout=60) as socket:
            # Their last move goes again whether or not it arrived, which must never make it count twice.
            for (_, number), action in [each for each in self.sent.items() if each[0][0] == code][-1:]:
                socket.send(json.dumps({"type": "move", "move": number, "action": action}))
            frame, heard_at = None, time.monotonic()
            while not (self.done.is_set() or (frame and frame["state"] == "closed")):
                with suppress(TimeoutError):
                    message = json.loads(socket.recv(timeout=PAUSE_SECONDS))
                    if message["type"] == "table" and (frame is None or message["revision"] >= frame["revision"]):
                        self.frame_at = time.monotonic()
                        self.frame = self.shown[code, message["move"]] = frame = message
                if time.monotonic() - heard_at > HEARTBEAT_SECONDS:
                    heard_at = time.monotonic()
                    socket.send(json.dumps({"type": "sync", "revision": frame and frame["revision"]}))
                if frame and frame["you"]["legal"] and (code, frame["move"]) not in self.sent:
                    self.move(socket, code, frame)

    def move(self, socket, code, frame):
        if len(self.sent) == self.thinks_after and not self.go_on.is_set():
            self.thinking.set()
            return
        action = self.sent[code, frame["move"]] = frame["you"]["legal"][0]
        socket.send(json.dumps({"type": "move", "move": frame["move"], "action": action}))
