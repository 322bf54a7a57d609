"""Caches the engine's game for each table, so that a move does not replay the whole hand."""

import threading
from collections import OrderedDict
from functools import reduce
from typing import Any

import engine

_MAX_TABLES = 2048

#: The latest position and game of each table, with the least recently used table first.
_cache: OrderedDict[int, tuple[dict[str, Any], engine.Game]] = OrderedDict()
_lock = threading.Lock()


def game_at(table_id: int, position: dict[str, Any]) -> engine.Game:
    """Return the game for a stored position. If the cached game leads up to it, only the newer actions are applied."""
    cached = _cache.get(table_id)
    if cached and (newer := _actions_since(cached[0], position)) is not None:
        game = reduce(engine.Game.apply, newer, cached[1])
    else:
        game = engine.replay(position)
    _remember(table_id, position, game)
    return game


def record_position(table_id: int, game: engine.Game) -> dict[str, Any]:
    """Return the position to store for a game, and cache the game. It does no harm if the position is never saved."""
    position = engine.record(game)
    _remember(table_id, position, game)
    return position


def _actions_since(earlier: dict[str, Any], later: dict[str, Any]) -> list[str] | None:
    """Return the actions that lead from one position to another in the same hand, or None if none do."""
    match earlier["hands"], later["hands"]:
        case [{"deck": deck, "actions": done}], [{"deck": later_deck, "actions": [*actions]}] if deck == later_deck:
            is_same_hand = earlier | {"hands": None} == later | {"hands": None}
            return actions[len(done) :] if is_same_hand and actions[: len(done)] == done else None
    return None


def _remember(table_id: int, position: dict[str, Any], game: engine.Game) -> None:
    with _lock:
        _cache[table_id] = position, game
        _cache.move_to_end(table_id)
        if len(_cache) > _MAX_TABLES:
            _cache.popitem(last=False)
