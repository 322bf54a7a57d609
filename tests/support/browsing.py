"""Using a site's forms and sockets without a browser."""

import json
import re

from websockets.sync.client import connect

from tests.games.live.test_consumers import my_turn, until


def submit(http, path, files=None, **form):
    """Fetch a page, then post to it with its CSRF token and origin, as a browser would."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', http.get(path).text)[1]
    origin = {"Origin": str(http.base_url).rstrip("/")}
    return http.post(path, data=form | {"csrfmiddlewaretoken": token}, files=files, headers=origin)


def table_socket(http, table, **options):
    """As a page of the site would open it."""
    origin = str(http.base_url).rstrip("/")
    cookies = {"Cookie": "; ".join(f"{name}={value}" for name, value in http.cookies.items())}
    options = {"origin": origin, "additional_headers": cookies, "proxy": None, "open_timeout": 60} | options
    return connect(f"ws{origin.removeprefix('http')}/ws{table.rstrip('/')}", **options)


def make_a_move(socket):
    frame = until(socket, my_turn)
    socket.send(json.dumps({"type": "move", "move": frame["move"], "action": frame["you"]["legal"][0]}))
    until(socket, lambda later: later.get("move", 0) > frame["move"])
