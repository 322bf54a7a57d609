from typing import Any

from games.models import Game


def build_record(game: Game) -> dict[str, Any]:
    """Rebuild the engine's record from a game's stored moves. It shows every card, so hide it until the game ends."""
    hands: list[dict[str, Any]] = []
    for seat, text in game.moves.values_list("seat", "text"):
        if seat is None:
            hands.append({"deck": text, "actions": []})
        else:
            hands[-1]["actions"].append(text)
    return {**game.start, "hands": hands}
