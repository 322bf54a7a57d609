"""Helpers that bring a table to a given point in a game."""

import json
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

import engine
import engine.bots
from games.duplicate import sets
from games.models import Table, Visit
from games.play import frames, moves, saving
from games.play.participants import Person
from games.play.table_state import load_state
from games.tables import casual, seats
from tests.support.cast import matches_of

SHORT = {"target": 2}


def current_state(table):
    return load_state(Table.objects.get(pk=table.pk))


def frame_seen_by(who, table):
    """Return the frame that a user, a `Person` or (for None) a visitor would be sent."""
    person = who if isinstance(who, Person) else Person(who)
    return json.loads(frames.render_frame(frames.build_broadcast(current_state(table)), person))


def host_casual_table(user, company, preset="all-fours", rules=None, **terms):
    """Create a casual table, with its host connected."""
    table = casual.host_table(
        Person(user), casual.TableSettings(preset, rules or engine.preset(preset), company, **terms)
    )
    seats.arrive(table.pk, Person(user))
    return table


def sit(table, who, number):
    """Seat a user or a `Person` in an open seat, and connect them."""
    person = who if isinstance(who, Person) else Person(who)
    seats.sit(table.pk, person, number)
    seats.arrive(table.pk, person)


def renew_visits():
    """Act as if everyone who is connected had just sent a heartbeat."""
    Visit.objects.filter(is_open=True).update(seen_at=timezone.now())


def seated_match(cast, pairs=False, **plan):
    """Return a final and its table, seated but not dealt. The member plays the scorer, with partners if `pairs`."""
    users = [[cast.member, cast.owner], [cast.scorer, cast.organiser]] if pairs else [[cast.member], [cast.scorer]]
    (match,) = matches_of(cast.started([list(map(cast.player_of, side)) for side in users], online=True, **plan))
    cast.tasks.run()
    table = Table.objects.get()
    for user in (user for side in users for user in side):
        assert (current_state(table).table.move_number, current_state(table).table.deadline) == (0, None)
        seats.arrive(table.pk, Person(user))
    return match, table


def move(table):
    """Play the club bot's choice for the person to act, and return their seat."""
    state = current_state(table)
    seat = state.to_act
    action = engine.bots.create("club").choose(state.game.view(seat.number))
    moves.make_move(table.pk, state.table.move_number, str(action), Person(seat.user, seat.guest))
    return seat


def play_game(cast, table, only=("games.take_turn",)):
    """Play the table's current game to its end, and return the engine's game."""
    cast.tasks.run(only)
    while (state := current_state(table)).table.state == "playing":
        if state.to_act:
            move(table)
        else:
            (alone,) = (seat for seat in state.seats if seat.is_person)
            assert seats.ask_for_next_deal(table.pk, Person(alone.user, alone.guest), state.table.move_number)
        cast.tasks.run(only)
    return state.game


def make_overdue():
    Table.objects.update(due_at=F("due_at") - timedelta(minutes=5))


def leave_on_clock(seconds):
    Table.objects.exclude(deadline=None).update(deadline=timezone.now() + timedelta(seconds=seconds))


def stack_deck(monkeypatch, deck, dealer):
    # Undoing `setattr` would leave this test's seeded methods on the shuffler, for later tests to draw from.
    monkeypatch.setitem(vars(moves._shuffler), "sample", lambda *_: list(deck))
    monkeypatch.setitem(vars(moves._shuffler), "randrange", lambda _: dealer)


def divert_broadcasts(monkeypatch, receive):
    """Pass each broadcast of a changed table to a function, in place of sending it."""
    monkeypatch.setattr(saving, "broadcast_all", lambda broadcasts: [receive(message) for _, message in broadcasts])


def close_set(deal_set):
    """End play on a duplicate's deals, as its closing time would."""
    with sets.lock_set(deal_set.pk) as locked:
        sets.end_play(locked)
    deal_set.state = locked.state
