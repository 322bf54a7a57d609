"""Plays a game of All Fours against a site's own bot: ALLFOURS_TOKEN=... python bot.py http://127.0.0.1:8000"""

import json
import os
import sys
import time
from typing import Any
from urllib.request import Request, urlopen

from websockets.sync.client import ClientConnection, connect


def choose(table: dict[str, Any]) -> str:
    """Return one of the legal actions: the first call on offer, or else the highest card. Improve on this."""
    legal: list[str] = table["you"]["legal"]
    plays = [action for action in legal if action.startswith("play ")]  # such as "play TH", the Ten of Hearts
    return max(plays, key=lambda play: "23456789TJQKA".index(play[-2])) if plays else legal[0]


def play(socket: ClientConnection) -> str:
    """Answer the table until the game is over, and return how it ended."""
    answered, sync_at = -1, time.monotonic() + 15
    while True:
        try:
            table = json.loads(socket.recv(timeout=max(0, sync_at - time.monotonic())))
        except TimeoutError:
            socket.send(json.dumps({"type": "sync"}))  # This shows that we are here, and repairs a lost message.
            answered, sync_at = -1, time.monotonic() + 15
            continue
        if table["type"] != "table":
            continue
        if table["state"] == "closed":
            return str(table["outcome"] or table["note"])
        if table["move"] <= answered:
            continue
        if table["you"]["legal"]:
            socket.send(json.dumps({"type": "move", "move": table["move"], "action": choose(table)}))
            answered = table["move"]
        elif table["outcome"]:  # A hand is over, so ask for the next.
            socket.send(json.dumps({"type": "ready", "move": table["move"]}))
            answered = table["move"]


def main(site: str, token: str) -> None:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    body = json.dumps({"preset": "all-fours", "seats": ["me", "easy"]}).encode()
    with urlopen(Request(f"{site}/api/v1/tables", body, headers), timeout=30) as response:
        table = json.load(response)
    print(f"Watch at {table['url']}", flush=True)
    with connect(f"ws{site.removeprefix('http')}/ws/tables/{table['code']}", additional_headers=headers) as socket:
        print(play(socket))


if __name__ == "__main__":
    main(sys.argv[1].rstrip("/"), os.environ["ALLFOURS_TOKEN"])
