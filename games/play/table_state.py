"""A table as loaded: its row, its seats and the engine's game."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from typing import TypeVar

from django.db import connection, transaction
from django.db.models import Model, QuerySet

import engine
from core.errors import Forbidden
from games.models import Seat, Table
from games.play.participants import Person, occupant_key
from games.play.positions import game_at
from tournaments.clubs.permissions import Power, require, require_found
from tournaments.models.compiled import Part, Query, Revised

#: SQLite's writers wait for its one lock by sleeping, for longer each time. Queueing here, they wake when it is free.
_sqlite_turn = threading.RLock()

T = TypeVar("T")


class _NeedsLock(Exception):  # noqa: N818 - it is an answer, not a fault
    """The table has changed since it was read, or the change takes more than one statement."""


@dataclass
class TableState:
    table: Table
    seats: list[Seat]
    game: engine.Game
    #: Set while `change` is trying to do without the table's lock.
    on_trial: bool = False

    def __post_init__(self) -> None:
        self._stored = Revised(self.table)

    def store(self, along: Model | Part | None = None) -> None:
        """Write the table, and with it a move or a seat. `saving.save_table` is the only caller."""
        self.on_trial = False
        if not self._stored.save(along):
            raise _NeedsLock

    @property
    def names(self) -> list[str]:
        return [str(seat) for seat in self.seats]

    @property
    def in_game(self) -> bool:
        """A game has been dealt, and has not ended."""
        return self.table.state == Table.State.PLAYING and self.table.game_id is not None and self.table.winner is None

    @property
    def to_act(self) -> Seat | None:
        """Unlike the engine, this knows that a game can end in the middle of a hand."""
        return self.seats[self.game.to_act] if self.in_game and self.game.to_act is not None else None

    @property
    def is_running(self) -> bool:
        """Play waits while the table is paused or held, and for a substitute to sit down."""
        table = self.table
        stopped = table.state != Table.State.PLAYING or table.paused or table.hold
        return not stopped and all(seat.controller for seat in self.seats)

    def side_of(self, seat: Seat) -> list[Seat]:
        rules = self.game.rules
        return [self.seats[number] for number in rules.seats_of(rules.side_of(seat.number))]

    def seat_of(self, person: Person) -> Seat | None:
        return next((seat for key in person.keys for seat in self.seats if occupant_key(seat) == key), None)

    def own_seat(self, person: Person) -> Seat:
        if seat := self.seat_of(person):
            return seat
        raise Forbidden("You do not have a seat at this table.")


def _seats(table_id: int) -> QuerySet[Seat]:
    """With as much of each player and account as names them, and tells who may sit there."""
    known_by = ("player__name", "player__user", "player__private_link_version", "user__name", "user__username")
    own = (field.name for field in Seat._meta.concrete_fields)
    return Seat.objects.filter(table=table_id).select_related("player", "user").only(*own, *known_by)


_seats_at = Query(_seats)


@Query
def _seats_and_table(table_id: int) -> QuerySet[Seat]:
    return _seats(table_id).select_related("table")


@Query
def _lock(table_id: int) -> QuerySet[Table]:
    return Table.objects.select_for_update(no_key=True).filter(pk=table_id)


@Query
def _with_code(code: str) -> QuerySet[Table]:
    return Table.objects.select_related("club").filter(code=code)


def load_state(table: Table) -> TableState:
    seats = _seats_at(table.pk)
    for seat in seats:
        seat.table = table
    return TableState(table, seats, game_at(table.pk, table.position))


def read(table_id: int) -> TableState:
    """As it is at one instant, without its lock."""
    if not (seats := _seats_and_table(table_id)):
        raise Table.DoesNotExist
    return TableState(seats[0].table, seats, game_at(table_id, seats[0].table.position))


def change(table_id: int, make: Callable[[TableState], T]) -> T:
    """Call `make` as if under the table's lock. It may be called twice, and must do nothing after it has saved.

    Most moves write only what `saving.save_table` does. So on PostgreSQL, where each round trip is dear, the
    first try takes
    no lock, and its one write holds only if the table is still as it was read.
    """
    if connection.vendor == "postgresql" and not connection.in_atomic_block:
        state = read(table_id)
        state.on_trial = True

        def only_the_saving(execute: Callable[..., object], *statement: object) -> object:
            if state.on_trial:
                raise _NeedsLock
            return execute(*statement)

        with suppress(_NeedsLock), connection.execute_wrapper(only_the_saving):
            return make(state)
    with lock_table(table_id) as state:
        return make(state)


@contextmanager
def lock_table(table_id: int) -> Iterator[TableState]:
    """One transaction under the table's lock. Never take the club's lock inside it."""
    queueing = connection.vendor == "sqlite" and not connection.in_atomic_block
    with _sqlite_turn if queueing else nullcontext(), transaction.atomic():
        # The seats are read by a second statement, since the first would show them as they were before its wait.
        if (table := _lock.first(table_id)) is None:
            raise Table.DoesNotExist
        yield load_state(table)


def get_visible_table(person: Person, code: str) -> Table:
    """A table that this person may watch: one outside any club, or in a club that they can see.

    A private link opens the tables at which its player sits. An account that has left a private club keeps none.
    """
    table = require_found(_with_code.first(code))
    if table.club and not table.club.is_public:
        by_link = person.linked and table.seats.filter(Person(linked=person.linked).seats).exists()
        if not by_link:
            require(person.user, table.club, Power.SEE)
    return table


def open_tables() -> QuerySet[Table]:
    return Table.objects.exclude(state=Table.State.CLOSED)
