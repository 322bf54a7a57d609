from typing import Any

from games.models import Game


def build_record(game: Game) -> dict[str, Any]:
    """The engine's record of a whole game. It shows every card, so keep it back until the game is over."""
    hands: list[dict[str, Any]] = []
    for seat, text in game.moves.values_list("seat", "text"):
        if seat is None:
            hands.append({"deck": text, "actions": []})
        else:
            hands[-1]["actions"].append(text)
    return {**game.start, "hands": hands}
