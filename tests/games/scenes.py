"""Short ways to get a table to some point."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

import engine
import engine.bots
from games.models import Table, Visit
from games.play import frames, moves
from games.play.participants import Person
from games.play.table_state import load_state
from games.tables import casual, seats
from tests.support.cast import matches_of

SHORT = {"target": 2}


def current_state(table):
    return load_state(Table.objects.get(pk=table.pk))


def frame_seen_by(user, table):
    return frames.frame_for(frames.build_broadcast(current_state(table)), Person(user))


def host_casual_table(user, company, preset="all-fours", rules=None, **terms):
    """A new casual table, which its host has open."""
    table = casual.host_table(
        Person(user), casual.TableSettings(preset, rules or engine.preset(preset), company, **terms)
    )
    seats.arrive(table.pk, Person(user))
    return table


def sit(table, who, number):
    """A user or a `Person` takes an open seat, with the table open."""
    person = who if isinstance(who, Person) else Person(who)
    seats.sit(table.pk, person, number)
    seats.arrive(table.pk, person)


def renew_visits():
    """Everyone who has a table open is heard from."""
    Visit.objects.filter(is_open=True).update(seen_at=timezone.now())


def seated_match(cast, pairs=False, **plan):
    """A final at which everyone has sat down and nothing has been dealt: member v scorer, with partners if asked."""
    users = [[cast.member, cast.owner], [cast.scorer, cast.organiser]] if pairs else [[cast.member], [cast.scorer]]
    (match,) = matches_of(cast.started([list(map(cast.player_of, side)) for side in users], online=True, **plan))
    cast.tasks.run()
    table = Table.objects.get()
    for user in (user for side in users for user in side):
        assert (current_state(table).table.move_number, current_state(table).table.deadline) == (0, None)
        seats.arrive(table.pk, Person(user))
    return match, table


def move(table):
    """The person to act makes the club bot's choice. Gives their seat."""
    sitting = current_state(table)
    seat = sitting.to_act
    action = engine.bots.create("club").choose(sitting.game.view(seat.number))
    moves.make_move(table.pk, sitting.table.move_number, str(action), Person(seat.user, seat.guest))
    return seat


def play_game(cast, table, only=("games.take_turn",)):
    """Play the table's present game out."""
    cast.tasks.run(only)
    while (sitting := current_state(table)).table.state == "playing":
        if sitting.to_act:
            move(table)
        else:
            (alone,) = (seat for seat in sitting.seats if seat.is_person)
            assert seats.ask_for_next_deal(table.pk, Person(alone.user, alone.guest), sitting.table.move_number)
        cast.tasks.run(only)
    return sitting.game


def make_overdue():
    Table.objects.update(due_at=F("due_at") - timedelta(minutes=5))


def leave_on_clock(seconds):
    Table.objects.exclude(deadline=None).update(deadline=timezone.now() + timedelta(seconds=seconds))


def stack_deck(monkeypatch, deck, dealer):
    monkeypatch.setattr(moves._shuffler, "sample", lambda *_: list(deck))
    monkeypatch.setattr(moves._shuffler, "randrange", lambda _: dealer)
