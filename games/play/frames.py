"""Builds the `table` frames that sockets send. docs/sockets.md describes their fields.

A frame is built up from the engine's views, never cut down from its game, so a browser gets nothing that its seat may
not know. The browser holds no rules: legal actions, reasons and sentences all come from here.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypedDict

from pydantic_core import to_json

import engine
from core.short_names import shortest_names
from engine.actions import DISCARD, PLAY
from engine.text.commentary import side_name
from engine.text.prompts import PHASE_PROMPTS, describe_call, turn_advice
from games import counter_games
from games.duplicate.scores import deal_number
from games.history import rating_summary
from games.lessons import guide
from games.models import Controller, Seat, Table
from games.play import clocks, narration, snapshots, visits
from games.play.participants import Person
from games.play.table_state import TableState, open_tables

#: Every frame needs its table's short names, which seldom change.
_shortest_names = lru_cache(maxsize=2048)(shortest_names)
_NO_CHOICES: dict[str, Any] = {"legal": [], "why_not": {}, "means": {}, "help": None}


class TableBroadcast(TypedDict):
    """The message that tells a table's consumers of a change. It holds every hand, so it never leaves the server.

    The parts of a frame are already JSON, so that they are encoded once however many people are watching.
    """

    type: str
    revision: int
    snapshot: bytes
    #: Whether heartbeats can be checked in a batch. They cannot while play waits for someone, or where only bots play.
    settled: bool
    #: Whether a seat is played by private link, so that its player's account could take it over.
    claimable: bool
    shared: str
    #: Each seat's part of the frame, and each seat's number, by its `occupant_key`.
    private: dict[str, str]
    seats: dict[str, int]


def table_group(table_id: int) -> str:
    return f"table.{table_id}"


def build_broadcast(state: TableState, events: Sequence[narration.EventLine] = ()) -> TableBroadcast:
    seats = {key: seat for key, seat in zip(state.occupant_keys, state.seats, strict=True) if key}
    controllers = {seat.controller for seat in state.seats}
    ratings = state.ratings if isinstance(state, snapshots.UnpackedState) else rating_summary.summarize_ratings(state)
    to_act, controls = state.to_act, _allowed_controls(state)
    shared = _shared_part(state, to_act) | {"type": "table", "ratings": ratings, "events": list(events)}
    mover = to_act if state.is_running else None
    return {
        "type": "table.changed",
        "revision": state.table.revision,
        "snapshot": snapshots.pack(state, ratings),
        "settled": bool(seats) and all(controllers) and not state.table.is_waiting_for_people,
        "claimable": Controller.LINK in controllers,
        "shared": _encode(shared),
        "private": {key: _encode(_private_part(state, seat, seat is mover, controls)) for key, seat in seats.items()},
        "seats": {key: seat.number for key, seat in seats.items()},
    }


def _encode(part: dict[str, Any]) -> str:
    return to_json(part).decode()


def render_frame(message: TableBroadcast, person: Person) -> str:
    """Return the JSON frame for one person: the shared part, and their own seat's part if they have a seat."""
    own = next((message["private"][key] for key in person.keys if key in message["private"]), "null")
    return f'{message["shared"].removesuffix("}")},"you":{own}}}'


def is_chat_off(state: TableState) -> bool:
    """Return whether the players may not chat, as during a hand of a partnership game that is rated or a duplicate."""
    table = state.table
    return bool(table.rated or table.deal_set_id) and state.game.rules.partnerships and state.to_act is not None


def serialize_game(game: engine.Game, names: Sequence[str]) -> dict[str, Any]:
    """Return the game as a spectator sees it, for a live frame or a replay."""
    view, rules = game.view(None), game.rules
    over = view.phase == "over" and view.dealt_by is not None
    last = view.tricks[-1] if view.tricks else None
    lead_makes_trumps = view.phase == "play" and not view.trumps
    short_names = _shortest_names(tuple(names))
    said = {call.seat: str(call.action) for call in view.calls}
    frame = {
        "seats": [
            {
                "name": name,
                "short_name": short_names[seat],
                "side": rules.side_of(seat),
                "cards": view.hand_sizes[seat],
                "tricks": sum(trick.winner == seat for trick in view.tricks),
                "said": said.get(seat),
            }
            for seat, name in enumerate(names)
        ],
        "sides": [{"name": side_name(rules, side, names), "score": score} for side, score in enumerate(view.scores)],
        "target": None if rules.hands else rules.target,
        "hands": rules.hands,
        "hand": rules.hands and view.hands_played + (not over),
        "over": game.is_over,
        "winner": view.winner,
        "phase": view.phase,
        "task": "lead the suit that will be trumps" if lead_makes_trumps else PHASE_PROMPTS[view.phase],
        "to_act": view.to_act,
        "dealer": view.dealt_by,
        "turned": list(view.turned),
        "trumps": view.trumps,
        "bid": view.bid and view.bid._asdict(),
        "trick": [play._asdict() for play in view.trick],
        "last_trick": last and {"plays": [play._asdict() for play in last.plays], "winner": last.winner},
        "count": [line._asdict() for line in engine.count_lines(view, names)] if over else None,
        "outcome": engine.explain(game.events[-1], view, names) if over else None,
    }
    return frame | counter_games.frame_fields(view) if rules.robber or rules.carry_game else frame


def _shared_part(state: TableState, to_act: Seat | None) -> dict[str, Any]:
    table, names = state.table, state.names
    shared, awaited = serialize_game(state.game, names), visits.awaited_seats(state)
    for fields, seat in zip(shared["seats"], state.seats, strict=True):
        fields.update(_seat_status(state, seat), awaited=seat in awaited)
    for fields, games in zip(shared["sides"], table.games_won, strict=True):
        fields["games"] = games
    if table.ending:
        shared["outcome"] = narration.describe_win(state.game, names, table.winner, table.ending)
    if table.deal_set_id:
        shared["deal"] = deal_number(table, max(1, table.game_number))
    left = clocks.seconds_left(state)
    return shared | {
        "revision": table.revision,
        "move": table.move_number,
        "game": table.game_number,
        "commitment": _describe_commitment(state),
        "state": str(table.state),
        "paused": table.paused,
        "held": table.is_waiting_for_people and table.state != Table.State.WAITING,
        "note": table.closing_note,
        "over": bool(table.ending),
        "winner": table.winner,
        "to_act": to_act and to_act.number,
        "turn_seconds": clocks.turn_seconds(state),
        "seconds_left": left and round(left, 1),
        "rematch": table.rematch_id is not None and open_tables().filter(pk=table.rematch_id).exists(),
    }


def _describe_commitment(state: TableState) -> dict[str, Any] | None:
    table, hand = state.table, state.game.hand
    if hand is None or not table.deck_hash:
        return None
    return {"move": table.move_number - len(hand.actions), "hash": table.deck_hash}


def _seat_status(state: TableState, seat: Seat) -> dict[str, Any]:
    return {
        "bot": seat.bot or None,
        "seated": bool(seat.controller),
        "open": seat.is_open,
        "ready": not seat.is_person or seat.time_outs > 0 or seat.ready_at_move == state.table.move_number,
        "reserve": round(seat.reserve, 1),
        "away": seat.time_outs > 0,
    }


def _private_part(state: TableState, seat: Seat, may_move: bool, controls: list[str]) -> dict[str, Any]:
    table, view = state.table, state.game.view(seat.number)
    resigning = [each.number for each in state.seats if each.resigning and each in state.side_of(seat)]
    may_seat_bots = seat.is_host and table.state == Table.State.WAITING and not (table.rated or table.is_lesson)
    return {
        "seat": seat.number,
        "cards": view.cards,
        "discards": view.discards,
        "to_discard": view.to_discard if view.phase == "discard" and state.in_game else 0,
        **(_describe_choices(state.game, view) if may_move else _NO_CHOICES),
        "may": [*controls, "seat-bot"] if may_seat_bots else controls,
        "resigning": resigning[0] if resigning else None,
        "warning": _time_out_warning(state, seat),
        "lesson": guide.describe(table.preset, state.game) if table.is_lesson else None,
    }


def _describe_choices(game: engine.Game, view: engine.View) -> dict[str, Any]:
    """Return the legal actions of the seat to act, what its calls mean, and why any of its cards cannot go."""
    legal, by_card = view.legal, {"play": PLAY, "discard": DISCARD}.get(view.phase)
    barred = {card: by_card[card] for card in view.cards if by_card[card] not in legal} if by_card else {}
    return {
        "legal": [str(action) for action in legal],
        "why_not": {card: game.why_not(action) for card, action in barred.items()},
        "means": {} if by_card else {str(call): words for call in legal if (words := describe_call(call, view))},
        "help": turn_advice(view),
    }


def _allowed_controls(state: TableState) -> list[str]:
    """Return the names of the controls that everyone seated may use now."""
    table = state.table
    if table.is_lesson:
        return [] if table.state == Table.State.CLOSED else ["chat", "leave"]
    is_duplicate, in_game = table.deal_set_id is not None, state.in_game
    casual = not (table.match_id or is_duplicate)
    waiting, closed = table.state == Table.State.WAITING, table.state == Table.State.CLOSED
    allowed = {
        "chat": not is_chat_off(state),
        "resign": in_game and not is_duplicate,
        "hint": in_game and not is_duplicate and not table.counts,
        "leave": casual and not closed and (waiting or not table.rated),
        "sit": casual and waiting,
        "rematch": casual and closed and table.game_id is not None,
    }
    return [name for name, yes in allowed.items() if yes]


def _time_out_warning(state: TableState, seat: Seat) -> str | None:
    if not seat.time_outs or state.table.state == Table.State.CLOSED:
        return None
    if not state.table.counts:
        kept = clocks.is_kept_by_bot(state.table, seat)
        return "A bot is playing your cards." if kept else "Your time ran out, so a bot moved for you."
    left = clocks.TIME_OUTS_TO_FORFEIT - seat.time_outs
    return f"Your time ran out. {f'{left} more in a row' if left > 1 else 'Once more'} and you lose the game."
