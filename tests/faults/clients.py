"""Simulated people who keep retrying through an outage, as a browser does, and record every answer that they get."""

import json
import re
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime

import httpx
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

#: These intervals are shorter than a browser's, to keep the tests quick.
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
    """Enters one friendly after another through the API. Each has a unique `played_at`, which identifies it later."""

    def __init__(self, url, token, slug, players):
        super().__init__(url, Authorization=f"Bearer {token}")
        self.route, self.sides = f"/api/v1/clubs/{slug}/results", [[player] for player in players]
        #: The HTTP status of each friendly, by its `played_at`. None means that no answer came.
        self.answers = {}

    def attempt(self):
        now = datetime.now(UTC)
        self.answers[now] = None
        body = {"sides": self.sides, "games": [2, len(self.answers) % 4], "played_at": now.isoformat()}
        self.answers[now] = self.http.post(self.route, json=body).status_code
        self.done.wait(0.5)


class Player(Client):
    """A player who finds their tables through their private link and plays there, always through one web process.

    After `thinks_after` moves, the player lets the clock run until `go_on` is set. A player with `comes_with` stays
    away until that other player has been called to a table.
    """

    def __init__(self, url, link, thinks_after=None, comes_with=None):
        super().__init__(url)
        self.link, self.thinks_after, self.comes_with = link, thinks_after, comes_with
        #: `thinking` is set when the player stops moving. The test sets `go_on` to make the player continue.
        self.thinking, self.go_on = threading.Event(), threading.Event()
        #: The frames that the player received and the actions that they sent, by table code and move number.
        self.shown, self.sent = {}, {}
        self.frame, self.frame_at, self.called = None, None, threading.Event()

    def attempt(self):
        if self.comes_with and not self.comes_with.called.wait(1):
            return
        page = self.http.get(self.link)
        assert page.status_code in (200, 503), page.status_code
        if table_link := re.search(r'href="/tables/(\w+)/"', page.text):
            self.called.set()
            self.play(table_link[1])
        else:
            self.done.wait(0.5)

    def play(self, code):
        address = f"{self.url.replace('http', 'ws')}/ws/tables/{code}"
        cookie = {"Cookie": f"sessionid={self.http.cookies['sessionid']}"}
        with connect(address, origin=self.url, additional_headers=cookie, proxy=None, open_timeout=60) as socket:
            # On reconnecting, the last move is sent again in case it was lost. It must never count twice.
            for (_, number), action in [sent for sent in self.sent.items() if sent[0][0] == code][-1:]:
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
