"""What has happened at a table, as lines for a page to animate, list and read aloud. All of it is public."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import engine
from engine.commentary import side_name
from engine.scoring import hung_jack
from games.models import Ending

#: An engine event's fields, or just a `kind`, with its `text`.
Line: TypeAlias = dict[str, Any]


def note(kind: str, text: str) -> Line:
    return {"kind": kind, "text": text}


def lines_of(game: engine.Game, names: Sequence[str], by_clock: bool = False) -> list[Line]:
    """The latest deal or action. A hang jack is told when it happens, although it scores only at the count."""
    view, lines = game.view(None), []
    for event in game.events:
        lines.append(_plain(event.as_dict()) | {"text": engine.explain(event, view, names)})
        if event.kind == "trick-won" and (jack := hung_jack(view.rules, view.tricks[-1], view.trumps)):
            text = f"{names[view.tricks[-1].winner]} hangs {names[jack.seat]}’s Jack"
            lines.append(note("jack-hung", text) | {"card": jack.card})
    if by_clock:
        lines[0]["text"] += " (by the bot)"
    return lines


def verdict(game: engine.Game, names: Sequence[str], winner: int, ending: str) -> str:
    if ending == Ending.PLAYED:
        return engine.explain(game.events[-1], game.view(None), names)
    verb = "win" if game.rules.partnerships else "wins"
    return f"{side_name(game.rules, winner, names)} {verb} the game {Ending(ending).label}"


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    """Exact built-in types, which is all that the Redis layer's serialiser takes."""
    return {name: str(value) if isinstance(value, str) else value for name, value in values.items()}
