"""The floor: uvicorn alone, answering each message with a frame of a given size to all four sockets of its table.

It takes a port and that size. A frame has just enough in it for the benchmark's players to take turns.
"""

import sys
from collections import Counter, defaultdict
from typing import Any

import uvicorn

FRAME = '{"type":"table","revision":%d,"move":%d,"state":"playing","to_act":%d,"events":[0],"you":{"legal":["stand"]}}'

tables: defaultdict[str, list[Any]] = defaultdict(list)
moves: Counter[str] = Counter()


async def fan_out(path: str) -> None:
    move = moves[path] = moves[path] + 1
    message = {"type": "websocket.send", "text": (FRAME % (move, move, move % 4)).ljust(int(sys.argv[2]))}
    for send in tables[path]:
        await send(message)


async def application(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.accept"})
    tables[scope["path"]].append(send)
    if len(tables[scope["path"]]) == 4:
        await fan_out(scope["path"])
    while (await receive())["type"] == "websocket.receive":
        await fan_out(scope["path"])


if __name__ == "__main__":
    uvicorn.run(
        application,
        port=int(sys.argv[1]),
        lifespan="off",
        log_level="warning",
        ws="websockets-sansio",
        ws_per_message_deflate=False,
    )
