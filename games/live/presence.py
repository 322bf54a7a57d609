"""Who is connected, as one socket has heard it. Nothing is stored: seated sockets announce themselves."""

import time
from collections.abc import Mapping

#: A browser slows a hidden tab's heartbeat to one a minute. Only a socket that dies unannounced lingers this long.
LINGER_SECONDS = 120
#: So a socket that announced itself less than this long ago can leave it until its next heartbeat.
FRESH_SECONDS = 50


class Presence:
    def __init__(self) -> None:
        #: By channel, since a person may have several tabs: their keys, and when to give up on them.
        self._sockets: dict[str, tuple[list[str], float]] = {}

    def hear(self, channel: str, keys: list[str]) -> None:
        """No keys means that the socket has closed."""
        self._sockets[channel] = keys, time.monotonic() + LINGER_SECONDS

    def connected(self, seats: Mapping[str, int]) -> list[int]:
        """Given each seated person's key and seat number."""
        now = time.monotonic()
        self._sockets = {channel: heard for channel, heard in self._sockets.items() if heard[0] and heard[1] > now}
        return sorted({seats[key] for keys, _ in self._sockets.values() for key in keys if key in seats})
