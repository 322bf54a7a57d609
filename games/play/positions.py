"""The engine's game for a table's stored position, without replaying the whole hand at every move."""

import threading
from collections import OrderedDict
from typing import Any

import engine

_MOST_TABLES = 2048

#: The last position seen at each table, the least recent first. It is trusted only as far as it matches.
_seen: OrderedDict[int, tuple[dict[str, Any], list[str], engine.Game]] = OrderedDict()
_lock = threading.Lock()


def game_at(table_id: int, position: dict[str, Any]) -> engine.Game:
    if len(position["hands"]) != 1:
        return engine.replay(position)
    (hand,) = position["hands"]
    dealt, actions = position | {"hands": [hand | {"actions": []}]}, hand["actions"]
    known = _seen.get(table_id)
    if known and known[0] == dealt and known[1] == actions[: len(known[1])]:
        _, done, game = known
    else:
        done, game = [], engine.replay(dealt)
    for action in actions[len(done) :]:
        game = game.apply(action)
    with _lock:
        _seen[table_id] = dealt, actions, game
        _seen.move_to_end(table_id)
        if len(_seen) > _MOST_TABLES:
            _seen.popitem(last=False)
    return game
