"""A visitor to a real site, with cookies and sockets but no browser."""

import json
import re
import uuid

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

PASSWORD = "a long phrase"


class Browser:
    """A visitor who may get pages from one web process and sockets from another, since cookies ignore ports."""

    def __init__(self, pages, sockets=None, **options):
        # There is no TLS here, and loading the certificates to check it would be most of the work.
        self.http, self.sockets = httpx.Client(base_url=pages, timeout=60, verify=False, **options), sockets or pages

    def post(self, path, **form):
        self.http.cookies.set("csrftoken", "x" * 32, "127.0.0.1")
        return self.http.post(path, data=form | {"csrfmiddlewaretoken": "x" * 32}, headers={"Cookie": self.cookie})

    @property
    def cookie(self):
        return f"csrftoken={'x' * 32}; sessionid={self.http.cookies.get('sessionid', '')}"

    def submit(self, path, **form):
        """Post a form that must be accepted, and return the address that it redirects to."""
        response = self.post(path, **form)
        assert response.status_code == 302, response.text
        return response.headers["Location"]

    def find(self, path, pattern):
        return re.search(pattern, self.http.get(path).text)[0]

    def sign_up(self, path="/account/sign-up/"):
        self.username = uuid.uuid4().hex[:12]
        self.submit(path, name=self.username, username=self.username, password1=PASSWORD)
        return self

    def sign_in(self, username):
        self.submit("/account/sign-in/", login=username, password=PASSWORD)
        return self

    def socket(self, path):
        return open_socket(self.sockets, path, origin=self.sockets, additional_headers={"Cookie": self.cookie})


def open_socket(url, path, **options):
    return connect(f"{url.replace('http', 'ws')}/ws{path.rstrip('/')}", proxy=None, **options)


def read_until(socket, kind):
    while (frame := json.loads(socket.recv(timeout=30)))["type"] != kind:
        pass
    return frame


def read_close_reason(socket):
    """Wait for the server to close a socket, and return the reason and the close code."""
    reason = read_until(socket, "refused")["reason"]
    with pytest.raises(ConnectionClosed) as closed:
        socket.recv(timeout=30)
    return reason, closed.value.rcvd.code
