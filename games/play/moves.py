"""The one path for a move, whoever makes it: read, check, ask the engine, append, commit."""

import random
from contextlib import suppress
from functools import partial

from django.db.models import QuerySet
from django.utils import timezone

import engine
from core.after_commit import broadcast, queue_task
from core.errors import Conflict, Invalid
from games.models import Controller, Ending, Game, Move, Seat, Table
from games.play import attendance, bot_turns, clocks, endings, frames, narration, saving, visits
from games.play.participants import Person
from games.play.table_state import TableState, change, load_state, lock_table
from tournaments.models import compiled

_shuffler = random.SystemRandom()


class StaleMove(Conflict):
    """The move answers a position that has passed. A repeated move is one of these."""


def make_move(table_id: int, seen: int, action: str, person: Person | None = None) -> None:
    """Act for a person, or with none for the bot whose turn it is. `seen` is the move number that they saw."""

    def make(state: TableState) -> None:
        own = None if person is None else state.own_seat(person)
        _check_position(state, seen)
        seat = state.to_act
        if seat is None:
            raise Conflict("The next hand has not been dealt.")
        if own is None and not clocks.bot_level_for(state, seat):
            raise StaleMove(f"{seat} is playing this turn.")
        if own not in (None, seat):
            raise Conflict(f"It is {seat}’s turn.")
        if own:
            clocks.clear_time_outs(seat)
        _act(state, seat, action, seat.controller if own or seat.bot else Controller.CLOCK)

    change(table_id, make)


@compiled.Query
def _still_at(table_id: int, move_number: int) -> QuerySet[Table]:
    return Table.objects.filter(pk=table_id, move_number=move_number)


def deal_or_move_bot(table_id: int, seen: int) -> None:
    """The site's own step at move `seen`: a deal, or a bot's move, thought about outside the lock."""
    table = _still_at.first(table_id, seen)
    if table is None:
        raise StaleMove("The game has moved on since then.")
    state = load_state(table)
    if (seat := state.to_act) is None:
        change(table_id, partial(_deal, seen=seen))
    elif level := clocks.bot_level_for(state, seat):
        make_move(table_id, seen, bot_turns.choose_action(state, seat, level))


def time_out(table_id: int, seen: int, call_roll: bool = True) -> None:
    """If the person to act is out of time, move for them, or after too many such turns end the game.

    Except in a slow game, someone must be connected to see it. A socket that answers the roll call
    queues this again.
    """
    with lock_table(table_id) as state:
        _check_position(state, seen)
        table, seat = state.table, state.to_act
        if seat is None or table.deadline is None or table.deadline > timezone.now():
            return
        table_visits = visits.load_visits(table)
        if attendance.hold_if_deserted(state, table_visits) or clocks.extend_for_outage(state):
            saving.save_table(state)
            return
        if not (table.clock.is_slow or visits.has_time_out_witness(table, seat, table_visits)):
            if call_roll:
                broadcast(frames.table_group(table_id), {"type": "table.roll_call", "move": seen})
            return
        seat.time_outs += 1
        seat.save(update_fields=["time_outs"])
        notice = narration.event_line("timed-out", f"{seat} ran out of time")
        if table.counts and seat.time_outs >= clocks.TIME_OUTS_TO_FORFEIT:
            clocks.stop_clock(state)
            saving.save_table(state, [notice, endings.concede(state, seat, Ending.FORFEITED)])
        else:
            _act(state, seat, bot_turns.choose_action(state, seat, clocks.STAND_IN_LEVEL), Controller.CLOCK, notice)


def resume_after_outage(table_id: int, after_long_outage: bool = False) -> None:
    """After an outage, put the clock right and show the table again to anyone who missed a broadcast."""
    with lock_table(table_id) as state, suppress(clocks.UptimeUnknown):
        if after_long_outage and not state.table.hold:
            attendance.wait_for_everyone(state)
        clocks.extend_for_outage(state)
        attendance.save_and_start(state)


def _check_position(state: TableState, seen: int) -> None:
    table = state.table
    if seen != table.move_number:
        raise StaleMove("The game has moved on since then.")
    if table.state in (Table.State.SCORING, Table.State.CLOSED):
        raise StaleMove("This game is over.")
    if not state.is_running:
        raise StaleMove("An organiser has paused the table." if table.paused else "Play waits until everyone is here.")


def _act(state: TableState, seat: Seat, action: str, made_by: str, *notices: narration.EventLine) -> None:
    try:
        after = state.game.apply(action)
    except engine.IllegalAction as error:
        raise Invalid(str(error)) from error
    clocks.stop_clock(state)
    state.game = after
    move = Move(seat=seat.number, text=action, made_by=made_by)
    if made_by != Controller.CLOCK:
        move.user_id, move.guest = seat.user_id, seat.guest
    _append(state, move, *notices)


def _deal(state: TableState, seen: int) -> None:
    _check_position(state, seen)
    last = state.game
    due = engine.new_game(last.rules, last.dealer, last.scores) if state.in_game else _start_game(state)
    deck = _shuffler.sample(engine.PACK, len(engine.PACK))
    state.game = due.deal(deck)
    endings.clear_resignation_offers(state.seats)
    _append(state, Move(text=" ".join(deck), made_by=Controller.SITE))


def _start_game(state: TableState) -> engine.Game:
    """A match's first dealer is drawn at random, and each further game's is one seat on."""
    table, rules, previous = state.table, state.game.rules, state.table.game
    dealer = rules.after(engine.replay(previous.start).dealer) if previous else _shuffler.randrange(rules.players)
    game = engine.new_game(rules, dealer)
    table.game_number, table.winner, table.ending = table.game_number + 1, None, ""
    table.game = Game.objects.create(table=table, number=table.game_number, start=engine.record(game))
    for seat in state.seats:
        # Someone who is still away gets no new reserve for the others to wait through.
        if seat.is_person and not seat.time_outs and seat.reserve != table.reserve_seconds:
            seat.reserve = table.reserve_seconds
            seat.save(update_fields=["reserve"])
    if table.match_id and not previous:
        queue_task("games.align", table.match_id)
    return game


def _append(state: TableState, move: Move, *notices: narration.EventLine) -> None:
    table, game = state.table, state.game
    table.move_number += 1
    table.position, table.due_at = engine.record(game), None
    assert table.game_id is not None
    move.game_id, move.number = table.game_id, table.move_number
    happened = [*notices, *narration.describe_last_move(game, state.names, move.made_by == Controller.CLOCK)]
    if game.winner is None:
        saving.save_table(state, happened, along=move)
    else:
        compiled.save(move)  # first, since the result is made from the game's moves
        endings.finish_game(state, game.winner, Ending.PLAYED)
        saving.save_table(state, happened)
