"""Plays a game against a site's own bots: ALLFOURS_TOKEN=... python bot.py http://127.0.0.1:8000 [PRESET]"""

import json
import os
import sys
import time
from typing import Any
from urllib.request import Request, urlopen

from websockets.sync.client import ClientConnection, connect


def choose(table: dict[str, Any]) -> str:
    """Return one of the legal actions: its longest suit as trumps, the highest card, or the first. Improve on this."""
    legal: list[str] = table["you"]["legal"]
    if table["phase"] == "name-trumps":  # The actions are such as "trumps H".
        return max(legal, key=lambda call: sum(card[1] == call[-1] for card in table["you"]["cards"]))
    plays = [action for action in legal if action.startswith("play ")]  # such as "play TH", or "play X1" for a Joker
    return max(plays, key=lambda play: "23456789TXJQKA".index(play[-2])) if plays else legal[0]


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


def main(site: str, token: str, preset: str | None = None) -> None:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    seats = ["me", "easy", "easy", "easy"] if preset else ["me", "easy"]  # Every game can be played by four.
    body = json.dumps({"preset": preset or "all-fours", "seats": seats}).encode()
    with urlopen(Request(f"{site}/api/v1/tables", body, headers), timeout=30) as response:
        table = json.load(response)
    print(f"Watch at {table['url']}", flush=True)
    with connect(f"ws{site.removeprefix('http')}/ws/tables/{table['code']}", additional_headers=headers) as socket:
        print(play(socket))


if __name__ == "__main__":
    main(sys.argv[1].rstrip("/"), os.environ["ALLFOURS_TOKEN"], *sys.argv[2:3])
