from collections.abc import Iterable
from typing import Any

from games.models import Game


def build_record(game: Game) -> dict[str, Any]:
    """Rebuild the engine's record from a game's stored moves. It shows every card, so hide it until the game ends."""
    return record_from(game, game.moves.values_list("seat", "text"))


def record_from(game: Game, moves: Iterable[tuple[int | None, str]]) -> dict[str, Any]:
    """Do as `build_record` does, given the seat and the text of each move."""
    hands: list[dict[str, Any]] = []
    for seat, text in moves:
        if seat is None:
            hands.append({"deck": text, "actions": []})
        else:
            hands[-1]["actions"].append(text)
    return {**game.start, "hands": hands}
