"""What a socket sends. docs/sockets.md describes it.

A frame is built up from the engine's views, never cut down from its game, so a browser gets
nothing that its seat may not know. The browser holds no rules: legal actions, reasons and
sentences all come from here.
"""

from collections.abc import Sequence
from typing import Any, TypedDict

import engine
from engine.actions import PLAY
from engine.commentary import side_name
from engine.legality import TASKS
from games.models import Seat
from games.sitting import Sitting


class Broadcast(TypedDict):
    """Goes to every socket of a table, inside the server. Each sends on only `frame_for` its own user."""

    type: str
    shared: dict[str, Any]
    #: By the id of the account that works the seat.
    private: dict[str, dict[str, Any]]


def group_of(table_id: int) -> str:
    return f"table.{table_id}"


def broadcast(sitting: Sitting, events: Sequence[engine.Event] = ()) -> Broadcast:
    private = {str(seat.user_id): _own(sitting, seat) for seat in sitting.seats if seat.user_id}
    return {"type": "table.changed", "shared": _shared(sitting, events), "private": private}


def frame_for(message: Broadcast, user_id: int | None) -> dict[str, Any]:
    return {"type": "table", **message["shared"], "you": message["private"].get(str(user_id))}


def _shared(sitting: Sitting, events: Sequence[engine.Event]) -> dict[str, Any]:
    table, view, names = sitting.table, sitting.game.view(None), sitting.names
    rules = view.rules
    over = view.phase == "over" and view.dealt_by is not None
    return {
        "revision": table.revision,
        "move": table.move_number,
        "state": table.state,
        "note": table.closing_note,
        "seats": [_seat(sitting, seat, view) for seat in sitting.seats],
        "sides": [
            {"name": side_name(rules, side, names), "score": score, "games": table.games_won[side]}
            for side, score in enumerate(view.scores)
        ],
        "target": rules.target,
        "winner": view.winner,
        "phase": view.phase,
        "task": "lead the suit that will be trumps" if view.phase == "play" and not view.trumps else TASKS[view.phase],
        "to_act": view.to_act,
        "dealer": view.dealt_by,
        "turned": list(view.turned),
        "trumps": view.trumps,
        "bid": view.bid._asdict() if view.bid else None,
        "trick": [play._asdict() for play in view.trick],
        "last_trick": {"plays": [play._asdict() for play in view.tricks[-1].plays], "winner": view.tricks[-1].winner}
        if view.tricks
        else None,
        "count": [line._asdict() for line in engine.count_lines(view, names)] if over else None,
        "outcome": engine.explain(sitting.game.events[-1], view, names) if over else None,
        "events": [_plain(event.as_dict()) | {"text": engine.explain(event, view, names)} for event in events],
    }


def _seat(sitting: Sitting, seat: Seat, view: engine.View) -> dict[str, Any]:
    said = [str(call.action) for call in view.calls if call.seat == seat.number]
    return {
        "name": str(seat),
        "side": view.rules.side_of(seat.number),
        "bot": seat.bot or None,
        "seated": bool(seat.controller),
        "open": seat.is_open,
        "ready": not seat.is_person or seat.ready_at_move == sitting.table.move_number,
        "cards": view.hand_sizes[seat.number],
        "tricks": sum(trick.winner == seat.number for trick in view.tricks),
        "said": said[-1] if said else None,
    }


def _own(sitting: Sitting, seat: Seat) -> dict[str, Any]:
    view = sitting.game.view(seat.number)
    barred = [card for card in view.cards if view.legal and view.phase == "play" and PLAY[card] not in view.legal]
    return {
        "seat": seat.number,
        "may_end": sitting.table.players_may_end,
        "cards": list(view.cards),
        "discards": list(view.discards),
        "legal": [str(action) for action in view.legal] if sitting.table.state == "playing" else [],
        "why_not": {card: sitting.game.why_not(PLAY[card]) for card in barred},
    }


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    """Exact built-in types, which is all that the Redis layer's serialiser takes."""
    return {name: str(value) if isinstance(value, str) else value for name, value in values.items()}
