"""Describes what happens at a table, as lines for a page to animate, list and read aloud. Every line is public."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import engine
from engine.cards import label
from engine.scoring import find_hung_jack
from engine.text.commentary import side_name
from engine.text.words import join_with_and
from games.counter_games import counters_taken
from games.models import Ending

#: A line has a `kind` and a `text`. A line for an engine event has that event's other fields too.
EventLine: TypeAlias = dict[str, Any]


def event_line(kind: str, text: str) -> EventLine:
    return {"kind": kind, "text": text}


def describe_last_move(game: engine.Game, names: Sequence[str], by_clock: bool = False) -> list[EventLine]:
    """Return the lines for the latest deal or action.

    The Jack of trumps and any counters are announced when they are won, although they score only at the count.
    """
    view, lines = game.view(None), []
    for event in game.events:
        lines.append(event.as_dict() | {"text": engine.explain(event, view, names)})
        if event.kind == "trick-won":
            lines += (_describe_counters if view.rules.scoring == "counters" else _describe_jack)(view, names)
    if by_clock:
        lines[0]["text"] += " (by the bot)"
    return lines


def _describe_jack(view: engine.View, names: Sequence[str]) -> list[EventLine]:
    trick, jack = view.tricks[-1], f"J{view.trumps}"
    if hung := find_hung_jack(view.rules, trick, view.trumps):
        return [event_line("jack-hung", f"{names[trick.winner]} hangs {names[hung.seat]}’s Jack") | {"card": jack}]
    if view.rules.scoring == "all-fours" and any(play.card == jack for play in trick.plays):
        return [event_line("jack-won", f"{names[trick.winner]} wins the {label(jack)}, for Jack") | {"card": jack}]
    return []


def _describe_counters(view: engine.View, names: Sequence[str]) -> list[EventLine]:
    by_seat: dict[int, list[str]] = {}
    for seat, card, points in counters_taken(view, view.tricks[-1]):
        by_seat.setdefault(seat, []).append(f"{points} for the {label(card)}")
    return [event_line("counters-taken", f"{names[seat]} takes {join_with_and(won)}") for seat, won in by_seat.items()]


def describe_win(game: engine.Game, names: Sequence[str], winner: int | None, ending: str) -> str:
    if ending == Ending.PLAYED or winner is None:
        return engine.explain(game.events[-1], game.view(None), names)
    verb = "win" if game.rules.partnerships else "wins"
    return f"{side_name(game.rules, winner, names)} {verb} the game {Ending(ending).label}"
