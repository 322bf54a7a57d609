"""Rebuilds the engine's record of a game from its stored moves."""

from typing import Any

from games.models import Game


def build_record(game: Game) -> dict[str, Any]:
    """Return the engine's record of a game. The record shows every card, so do not reveal it until the game ends."""
    hands: list[dict[str, Any]] = []
    for seat, text in game.moves.values_list("seat", "text"):
        if seat is None:
            hands.append({"deck": text, "actions": []})
        else:
            hands[-1]["actions"].append(text)
    return {**game.start, "hands": hands}
