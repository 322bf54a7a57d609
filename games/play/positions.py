"""Caches the engine's game for each table, so that a move does not replay the whole hand."""

import threading
from collections import OrderedDict
from typing import Any

import engine

_MAX_TABLES = 2048

#: The latest deal, actions and game of each table, with the least recently used table first.
_cache: OrderedDict[int, tuple[dict[str, Any], list[str], engine.Game]] = OrderedDict()
_lock = threading.Lock()


def game_at(table_id: int, position: dict[str, Any]) -> engine.Game:
    """Return the game for a stored position. If the cached game leads up to it, only the newer actions are applied."""
    if len(position["hands"]) != 1:
        return engine.replay(position)
    (hand,) = position["hands"]
    dealt, actions = position | {"hands": [hand | {"actions": []}]}, hand["actions"]
    cached = _cache.get(table_id)
    if cached and cached[0] == dealt and cached[1] == actions[: len(cached[1])]:
        _, done, game = cached
    else:
        done, game = [], engine.replay(dealt)
    for action in actions[len(done) :]:
        game = game.apply(action)
    with _lock:
        _cache[table_id] = dealt, actions, game
        _cache.move_to_end(table_id)
        if len(_cache) > _MAX_TABLES:
            _cache.popitem(last=False)
    return game
