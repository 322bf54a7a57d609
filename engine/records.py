"""Converts a game to and from JSON values. A record holds the full rules, so it replays after its preset changes."""

from typing import Any

from engine.actions import IllegalAction
from engine.game import Game, new_game
from engine.rules import Rules

FORMAT = "all-fours-game"
VERSION = 1


def record(game: Game) -> dict[str, Any]:
    """Return the record of a game so far. It shows every card, so keep it from players until the game is over."""
    played, carried = game.history.hands_played, game.history.carried
    return {
        "format": FORMAT,
        "version": VERSION,
        "rules": game.rules.as_dict(),
        "dealer": game.history.dealer,
        "scores": list(game.history.scores),
        **({"hands_played": played} if played else {}),
        **({"carried": carried} if carried else {}),
        "hands": [{"deck": " ".join(hand.deck), "actions": list(map(str, hand.actions))} for hand in game.hands],
    }


def replay(record: object) -> Game:
    """Rebuild the game that a record describes, or raise ValueError saying where the record is damaged."""
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise ValueError("this is not an All Fours game record")
    if _read_field(record, "version", int) != VERSION:
        raise ValueError(f"version: this release reads version {VERSION}, not {record['version']}")
    rules = Rules.from_dict(_read_field(record, "rules", dict))
    dealer, scores = _read_field(record, "dealer", int), _read_field(record, "scores", list)
    game = new_game(rules, dealer, scores, record.get("hands_played", 0), record.get("carried", 0))
    for number, hand in enumerate(_read_field(record, "hands", list), 1):
        place = f"hand {number}"
        try:
            game = game.deal(_read_field(hand, "deck", str).split())
            for count, action in enumerate(_read_field(hand, "actions", list), 1):
                place = f"hand {number}, action {count}"
                game = game.apply(action)
        except (IllegalAction, ValueError) as error:
            raise ValueError(f"{place}: {error}") from error
    return game


def _read_field(values: object, name: str, kind: type) -> Any:
    if not isinstance(values, dict) or type(values.get(name)) is not kind:
        raise ValueError(f"{name}: this field is missing, or is not of type {kind.__name__}")
    return values[name]
