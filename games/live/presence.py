"""Tracks which seats have a socket open. Nothing is stored: each seated socket announces itself to its table."""

import time
from collections.abc import Mapping

#: An announcement expires after this long. A browser slows a hidden tab's heartbeat to one a minute.
EXPIRY_SECONDS = 120
#: A socket announces itself again at its first heartbeat after this long.
RENEW_SECONDS = 50


class Presence:
    """The announcements that one socket has received from the sockets at its table."""

    def __init__(self) -> None:
        #: Each socket's keys and their expiry, by channel name, since a person may have several tabs.
        self._sockets: dict[str, tuple[list[str], float]] = {}

    def record(self, channel: str, keys: list[str]) -> None:
        """Record the keys of the person on a socket. An empty list means that the socket has closed."""
        self._sockets[channel] = keys, time.monotonic() + EXPIRY_SECONDS

    def connected_seats(self, seats: Mapping[str, int]) -> list[int]:
        """Return the numbers of the connected seats. `seats` maps each seated person's key to a seat number."""
        now = time.monotonic()
        self._sockets = {channel: entry for channel, entry in self._sockets.items() if entry[0] and entry[1] > now}
        return sorted({seats[key] for keys, _ in self._sockets.values() for key in keys if key in seats})
