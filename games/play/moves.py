"""Makes moves and deals. Each is checked, applied by the engine and committed, and only then broadcast.

`make_move` makes any move, under the table's lock. `prepare_move` is the fast path: it works out an ordinary move in
memory, for `saving.commit_changes`. Whenever the fast path declines or loses a race, its caller uses `make_move`.
"""

import random
from collections.abc import Mapping
from contextlib import suppress

from django.utils import timezone

import engine
from core.after_commit import broadcast, queue_task
from core.errors import Conflict, Invalid, Refusal
from games.fairness import deck_hashes
from games.models import Controller, Ending, Game, Move, Seat, Table
from games.play import attendance, bot_turns, clocks, endings, frames, narration, saving, sql, visits
from games.play.participants import Person
from games.play.positions import record_position
from games.play.table_state import TableState, lock_table, lock_tables, read_state

_shuffler = random.SystemRandom()


class StaleMove(Conflict):
    """The move answers a position that has passed, as a repeated move does."""


def make_move(table_id: int, seen: int, action: str, person: Person | None = None) -> None:
    """Make a person's move or, with no person, a bot's. `seen` is the move number that its maker last saw."""
    with lock_table(table_id) as state:
        seat, made_by = _check_turn(state, seen, person)
        if person is not None:
            clocks.clear_time_outs(seat)
        clocks.stop_clock(state)
        _save_move(state, _play(state, seat, action, made_by))


def prepare_move(
    state: TableState, seen: int, action: str, person: Person | None = None
) -> saving.PendingChange | None:
    """Work out a move without any query, changing `state`. Return None if the move needs `make_move`.

    That is so if the move ends the game or changes its seat, or would be refused: `state` may be out of date, so only
    `make_move` can give the true reason.
    """
    try:
        seat, made_by = _check_turn(state, seen, person)
        if clocks.is_using_reserve(state) or (person is not None and seat.time_outs):
            return None
        move, state.table.deadline = _play(state, seat, action, made_by), None
    except Refusal:
        return None
    return None if state.game.is_over else saving.prepare_change(state, move, _advance(state, made_by))


def deal_or_move_bot(table_id: int, seen: int) -> None:
    """Deal, or make a bot's move, if the table is still at move `seen`. A bot thinks without holding the lock."""
    try:
        state = read_state(table_id)
    except Table.DoesNotExist:
        return
    _check_position(state, seen)
    if (seat := state.to_act) is None:
        deal({table_id: seen})
    elif level := clocks.bot_level_for(state, seat):
        action = bot_turns.choose_action(state, seat, level)
        change = prepare_move(state, seen, action)
        if not (change and all(saving.commit_changes([change]))):
            make_move(table_id, seen, action)


def time_out(table_id: int, seen: int, call_roll: bool = True) -> None:
    """If the person to act is out of time, move for them, or after too many such turns end the game.

    Except in a slow game, someone must be connected to see it. If that is in doubt, `call_roll` asks the table's
    sockets for a heartbeat, and a socket that gets one queues the time-out again.
    """
    with lock_table(table_id) as state:
        _check_position(state, seen)
        table, seat = state.table, state.to_act
        if seat is None or table.deadline is None or table.deadline > timezone.now():
            return
        if attendance.hold_if_deserted(state) or clocks.extend_for_outage(state):
            saving.save_table(state)
            return
        if not (table.clock.is_slow or visits.has_time_out_witness(state, seat)):
            if call_roll:
                broadcast(frames.table_group(table_id), {"type": "table.roll_call", "move": seen})
            return
        seat.time_outs += 1
        seat.save(update_fields=["time_outs"])
        timed_out = narration.event_line("timed-out", f"{seat} ran out of time")
        clocks.stop_clock(state)
        if table.counts and seat.time_outs >= clocks.TIME_OUTS_TO_FORFEIT:
            saving.save_table(state, [timed_out, endings.concede(state, seat, Ending.FORFEITED)])
        else:
            action = bot_turns.choose_action(state, seat, clocks.STAND_IN_LEVEL)
            _save_move(state, _play(state, seat, action, Controller.CLOCK), timed_out)


def resume_after_outage(table_id: int, after_long_outage: bool = False) -> None:
    """Extend a table's clock for an outage, and broadcast the table again for anyone who missed a change."""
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


def _check_turn(state: TableState, seen: int, person: Person | None) -> tuple[Seat, str]:
    """Refuse a move unless it is this person's turn, or a bot's. Return the seat to act and the move's `made_by`."""
    own = None if person is None else state.own_seat(person)
    _check_position(state, seen)
    seat = state.to_act
    if seat is None:
        raise Conflict("The next hand has not been dealt.")
    if own is None and not clocks.bot_level_for(state, seat):
        raise StaleMove(f"{state.names[seat.number]} is playing this turn.")
    if own and own is not seat:
        raise Conflict(f"It is {state.names[seat.number]}’s turn.")
    return seat, seat.controller if own or seat.bot else Controller.CLOCK


def _play(state: TableState, seat: Seat, action: str, made_by: str) -> sql.NewMove:
    """Apply an action to the state's game, and return the unsaved move."""
    try:
        state.game = state.game.apply(action)
    except engine.IllegalAction as error:
        raise Invalid(str(error)) from error
    if made_by == Controller.CLOCK:
        return sql.NewMove(seat.number, action, made_by)
    return sql.NewMove(seat.number, action, made_by, seat.user_id, seat.guest)


def deal(move_numbers: Mapping[int, int]) -> None:
    """Deal at tables, in one transaction. A table that is no longer at the move number given for it is left alone."""
    with lock_tables(set(move_numbers)) as locked:
        states = [
            state for state in locked if state.is_running and state.table.move_number == move_numbers[state.table.pk]
        ]
        _start_games([state for state in states if not state.in_game])
        deals, events = [], {}
        for state in states:
            deck = _next_deck(state.table, state.game.rules)
            state.game = state.game.without_hands().deal(deck)
            endings.clear_resignation_offers(state.seats)
            text, salt = " ".join(deck), deck_hashes.new_salt()
            state.table.deck_hash = deck_hashes.hash_deck(salt, text)
            events[state.table.pk] = _advance(state, Controller.SITE)
            fields = {"text": text, "made_by": Controller.SITE, "salt": salt, "deck_hash": state.table.deck_hash}
            deals.append(Move(game_id=state.table.game_id, number=state.table.move_number, **fields))
        Move.objects.bulk_create(deals)
        for state in states:
            _finish_if_over(state)  # A kick can win the game.
        saving.save_tables(states, events)


def _next_deck(table: Table, rules: engine.Rules) -> list[str]:
    """Take the table's next set deck, or shuffle the pack if it has none."""
    return str(table.set_deals.pop(0)["deck"]).split() if table.set_deals else shuffle(rules)


def shuffle(rules: engine.Rules) -> list[str]:
    return _shuffler.sample(rules.pack, len(rules.pack))


def _start_games(states: list[TableState]) -> None:
    """Give each table its next game. Unless its dealer is set, the first is drawn, and each later one is a seat on."""
    if first_in_match := [state.table.match_id for state in states if state.table.match_id and not state.table.game_id]:
        queue_task("games.mark_playing", *first_in_match)
    games = []
    for state in states:
        table, rules, previous = state.table, state.game.rules, state.table.game
        dealer = rules.after(engine.replay(previous.start).dealer) if previous else _shuffler.randrange(rules.players)
        dealer = table.set_deals[0]["dealer"] if table.set_deals else dealer
        # A lesson's table may open part of the way through its game.
        scores, played = (state.game.scores, state.game.hands_played) if table.is_lesson else (None, 0)
        state.game = engine.new_game(rules, dealer, scores, played)
        table.game_number, table.winner, table.ending = table.game_number + 1, None, ""
        start, shuffled = engine.record(state.game), not (table.set_deals or table.deal_set_id)
        games.append(Game(table=table, number=table.game_number, start=start, awaits_jack_count=shuffled))
        clocks.refill_reserves(state)
    for game in Game.objects.bulk_create(games):
        game.table.game = game


def _advance(state: TableState, made_by: str) -> list[narration.EventLine]:
    """Count a move, copy the game that follows it to the table's row, and return the lines that describe it."""
    table = state.table
    table.move_number += 1
    table.position, table.due_at = record_position(table.pk, state.game), None
    return narration.describe_last_move(state.game, state.names, made_by == Controller.CLOCK)


def _save_move(state: TableState, move: sql.NewMove, *earlier_events: narration.EventLine) -> None:
    events = [*earlier_events, *_advance(state, move.made_by)]
    Move(game_id=state.table.game_id, number=state.table.move_number, **vars(move)).save()
    _finish_if_over(state)
    saving.save_table(state, events)


def _finish_if_over(state: TableState) -> None:
    """Record the game's end if its last move ended it. Save that move first, as a result is made from stored moves."""
    if state.game.is_over:
        endings.finish_game(state, state.game.winner, Ending.PLAYED)
