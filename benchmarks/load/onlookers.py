"""The people who are not playing in a mixed run: spectators at tables, and phones that show a competition's page."""

import asyncio
import random
import time
from urllib.parse import urlsplit

from pydantic_core import from_json, to_json

from benchmarks.load.client_socket import ClientSocket
from benchmarks.load.players import HEARTBEAT_SECONDS, Room

#: A page that keeps changing is fetched again after this long, or after ten times as long as the last fetch took.
REFETCH_SECONDS, LONGEST_REFETCH_SECONDS = 5, 30


async def watch_table(room: Room, url: str, code: str) -> None:
    """Connect a spectator who is not signed in, and keep up their heartbeats."""
    revision = None

    def receive(text: bytes) -> None:
        nonlocal revision
        revision = from_json(text).get("revision", revision)

    socket = await room.connect(url, f"/ws/tables/{code}", receive)
    await asyncio.sleep(random.uniform(0, HEARTBEAT_SECONDS))
    while True:
        socket.send(to_json({"type": "sync", "revision": revision}))
        await asyncio.sleep(HEARTBEAT_SECONDS)


async def follow_page(room: Room, url: str, path: str, club_id: int, session: str, fetch_times: list[float]) -> None:
    """Fetch a page whenever its club changes, as often as a browser would, and add each fetch's time to a list."""
    changed = asyncio.Event()

    def receive(text: bytes) -> None:
        if from_json(text)["type"] == "changed":
            changed.set()

    room.start(_send_heartbeats(await room.connect(url, f"/ws/changes?clubs={club_id}", receive, session)))
    await asyncio.sleep(random.uniform(0, REFETCH_SECONDS))
    while True:
        await changed.wait()
        changed.clear()
        started = time.perf_counter()
        if b" 200 " not in (status := await _fetch(url, path, session)):
            room.troubles.append(f"A page was answered with {status.decode().strip()!r}.")
        fetch_times.append(seconds := time.perf_counter() - started)
        await asyncio.sleep(min(max(REFETCH_SECONDS, 10 * seconds), LONGEST_REFETCH_SECONDS))


async def _send_heartbeats(socket: ClientSocket) -> None:
    await asyncio.sleep(random.uniform(0, HEARTBEAT_SECONDS))
    while True:
        socket.send(b'{"type":"sync"}')
        await asyncio.sleep(HEARTBEAT_SECONDS)


async def _fetch(url: str, path: str, session: str) -> bytes:
    """Read a whole page and return its status line. An HTTP library would take processor time from the site."""
    address = urlsplit(url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    try:
        lines = [f"GET {path} HTTP/1.1", f"Host: {address.netloc}", "Connection: close", "X-Background-Refresh: 1"]
        lines += [f"Cookie: sessionid={session}"] if session else []
        writer.write("\r\n".join([*lines, "", ""]).encode())
        return (await reader.read()).partition(b"\n")[0]
    finally:
        writer.close()
