"""Using a site's forms and sockets without a browser."""

import json
import re

from websockets.sync.client import connect


def submit(http, path, files=None, **form):
    """Fetch a page, then post to it with its CSRF token and origin, as a browser would."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', http.get(path).text)[1]
    origin = {"Origin": str(http.base_url).rstrip("/")}
    return http.post(path, data=form | {"csrfmiddlewaretoken": token}, files=files, headers=origin)


def table_socket(http, table, **options):
    """Open a table's socket with the cookies and origin of the client `http`, as a page of the site would."""
    origin = str(http.base_url).rstrip("/")
    cookies = {"Cookie": "; ".join(f"{name}={value}" for name, value in http.cookies.items())}
    options = {"origin": origin, "additional_headers": cookies, "proxy": None, "open_timeout": 60} | options
    return connect(f"ws{origin.removeprefix('http')}/ws{table.rstrip('/')}", **options)


def read_frames(socket):
    while True:
        yield json.loads(socket.recv(timeout=30))


def make_a_move(socket):
    """Wait for this player's turn, make the first legal move, and wait until the server has accepted it."""
    frame = next(frame for frame in read_frames(socket) if frame.get("you") and frame["you"]["legal"])
    socket.send(json.dumps({"type": "move", "move": frame["move"], "action": frame["you"]["legal"][0]}))
    next(later for later in read_frames(socket) if later.get("move", 0) > frame["move"])
