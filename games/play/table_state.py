"""Loads and locks a table's state: its row, its seats and the engine's game."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

import engine
from core.errors import Forbidden
from games.duplicate import secrecy
from games.models import Seat, Table, Visit
from games.play import sql
from games.play.participants import Person, occupant_key
from games.play.positions import game_at
from tournaments.clubs.permissions import Power, require, require_found

#: Looking up a member of an enum is slow, and every move asks for this one many times.
_PLAYING = Table.State.PLAYING.value


@dataclass
class TableState:
    table: Table
    seats: list[Seat]
    game: engine.Game

    @property
    def names(self) -> list[str]:
        return [str(seat) for seat in self.seats]

    @property
    def occupant_keys(self) -> list[str | None]:
        return [occupant_key(seat) for seat in self.seats]

    @cached_property
    def visits(self) -> list[Visit]:
        """The visits to the table's seats, read on first use. Code that then adds or deletes one updates this list."""
        return sql.select_visits([seat.pk for seat in self.seats])

    @property
    def in_game(self) -> bool:
        """Whether a game has been dealt and has not ended."""
        table = self.table
        return table.state == _PLAYING and table.game_id is not None and not table.ending

    @property
    def to_act(self) -> Seat | None:
        """The seat whose turn it is. Unlike the engine, this knows that a game can end in the middle of a hand."""
        number = self.game.to_act
        return self.seats[number] if number is not None and self.in_game else None

    @property
    def is_running(self) -> bool:
        """Whether play can go on: the table is not paused or held, and is not waiting for a substitute."""
        table = self.table
        stopped = table.state != _PLAYING or table.paused or table.hold
        return not stopped and all(seat.controller for seat in self.seats)

    def side_of(self, seat: Seat) -> list[Seat]:
        rules = self.game.rules
        return [self.seats[number] for number in rules.seats_of(rules.side_of(seat.number))]

    def seat_of(self, person: Person) -> Seat | None:
        keys = self.occupant_keys
        return next((self.seats[keys.index(key)] for key in person.keys if key in keys), None)

    def own_seat(self, person: Person) -> Seat:
        if seat := self.seat_of(person):
            return seat
        raise Forbidden("You do not have a seat at this table.")


def load_state(table: Table) -> TableState:
    return load_states([table])[0]


def read_state(table_id: int) -> TableState:
    """Return a table's current state, without locking it."""
    if tables := sql.select_tables([table_id]):
        return load_state(tables[0])
    raise Table.DoesNotExist


@contextmanager
def lock_table(table_id: int) -> Iterator[TableState]:
    """Lock a table for one transaction, and yield its state. Never take the club's lock inside it."""
    with lock_tables({table_id}) as states:
        yield states[0]


@contextmanager
def lock_tables(table_ids: set[int]) -> Iterator[list[TableState]]:
    """Do as `lock_table` does for several tables at once."""
    with sql.write_transaction():
        if len(tables := sql.select_tables(table_ids, lock=True)) < len(table_ids):
            raise Table.DoesNotExist
        # The seats need a statement of their own. One that waited for the lock would show them as they were before.
        yield load_states(tables)


def prefetch_visits(states: list[TableState]) -> None:
    """Read the visits of several tables in one query."""
    visits = sql.select_visits([seat.pk for state in states for seat in state.seats])
    for state in states:
        seat_ids = {seat.pk for seat in state.seats}
        state.visits = [visit for visit in visits if visit.seat_id in seat_ids]


def load_states(tables: list[Table]) -> list[TableState]:
    states = {table.pk: TableState(table, [], game_at(table.pk, table.position)) for table in tables}
    for seat in sql.select_seats(states):
        seat.table = states[seat.table_id].table
        states[seat.table_id].seats.append(seat)
    return list(states.values())


def get_visible_table(person: Person, code: str, tables: QuerySet[Table] | None = None) -> Table:
    """Return a table that this person may watch. While a duplicate is open, only a table's own players may."""
    table = get_known_table(person, code, tables)
    secrecy.require_seat(table, person)
    return table


def get_known_table(person: Person, code: str, tables: QuerySet[Table] | None = None) -> Table:
    """Return a table that this person may know of: one outside any club, or in a club that they can see.

    A private link opens the tables at which its player sits. A former member of a private club may watch none.
    `tables` is the queryset to look in, for a caller that needs only some fields.
    """
    tables = Table.objects.select_related("club") if tables is None else tables
    table = require_found(next(iter(tables.filter(code=code)), None))
    if table.club and not table.club.is_public:
        by_link = person.linked and table.seats.filter(Person(linked=person.linked).seats).exists()
        if not by_link:
            require(person.user, table.club, Power.SEE)
    return table


def open_tables() -> QuerySet[Table]:
    return Table.objects.exclude(state=Table.State.CLOSED)
